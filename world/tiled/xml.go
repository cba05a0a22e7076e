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
	source := &xmlSource{Reader: bytes.NewReader(data), data: data}
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = source.fromCharset
	var open []*element
	for {
		line, _ := decoder.InputPos()
		line += source.skippedLines
		token, err := decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, errorAt(file, syntax.Line+source.skippedLines, "broken XML: %s", syntax.Msg)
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
			if e.name == "data" || e.name == "chunk" {
				e.content = source.takeTiles()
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

// xmlSource is the input of an XML decoder. Tile data is most of a map, and the decoder is slow at text, so the
// source lets the parser take that directly.
type xmlSource struct {
	*bytes.Reader
	data         []byte
	converted    bool // the decoder reads ahead, through the converter of a character set
	skippedLines int  // which the decoder has not counted
}

// tileCharacters is those of CSV and base64. None of them means anything in XML.
var tileCharacters = func() (table [256]bool) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=, \t\r\n" {
		table[c] = true
	}
	return table
}()

// takeTiles returns the tile data after the start tag that the decoder has just read. The decoder never sees it.
func (s *xmlSource) takeTiles() []byte {
	start := len(s.data) - s.Len()
	if s.converted || bytes.HasSuffix(s.data[:start], []byte("/>")) {
		return nil
	}
	end := start
	for end < len(s.data) && tileCharacters[s.data[end]] {
		end++
	}
	s.Reset(s.data[end:])
	s.skippedLines += bytes.Count(s.data[start:end], []byte("\n"))
	return s.data[start:end:end]
}

func (s *xmlSource) fromCharset(name string, input io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(name), "utf") {
		return input, nil // it has already been decoded by its byte-order mark
	}
	charset, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding: %w", err)
	}
	s.converted = true
	return charset.NewDecoder().Reader(input), nil
}
