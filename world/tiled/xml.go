package tiled

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

func parseXML(file string, data []byte) (*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = fromCharset
	var open []*element
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, errorAt(file, syntax.Line, "broken XML: %s", syntax.Msg)
		} else if errors.Is(err, io.EOF) {
			return nil, errorAt(file, 0, "the file holds neither XML nor a JSON object")
		} else if err != nil {
			return nil, errorAt(file, line, "%v", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{file: file, line: line, name: strings.ToLower(token.Name.Local)}
			for _, a := range token.Attr {
				e.attributes = append(e.attributes, attribute{strings.ToLower(a.Name.Local), a.Value})
			}
			open = append(open, e)
			if len(open) > maxDepth {
				return nil, e.errorf("elements are nested more than %d deep", maxDepth)
			}
		case xml.CharData:
			if len(open) > 0 {
				e := open[len(open)-1]
				e.content = append(e.content, token...)
			}
		case xml.EndElement:
			e := open[len(open)-1]
			open = open[:len(open)-1]
			if len(open) == 0 {
				return e, nil
			}
			parent := open[len(open)-1]
			parent.children = append(parent.children, e)
		}
	}
}

func fromCharset(name string, input io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(name), "utf") {
		return input, nil // it has already been decoded by its byte-order mark
	}
	charset, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding: %w", err)
	}
	return charset.NewDecoder().Reader(input), nil
}
