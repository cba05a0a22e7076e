package tiled

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize = 256 << 20
	maxDepth    = 64
)

// element is an XML element that remembers where it stood.
type element struct {
	file       string
	line       int
	name       string
	attributes []xml.Attr
	children   []*element
	content    []byte
}

func (e *element) errorf(format string, args ...any) error {
	return &Error{e.file, e.line, fmt.Sprintf(format, args...)}
}

// text returns an attribute without the space around it, or "".
func (e *element) text(attribute string) string {
	for _, a := range e.attributes {
		if a.Name.Local == attribute {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func (e *element) all(name string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		for _, child := range e.children {
			if child.name == name && !yield(child) {
				return
			}
		}
	}
}

func (e *element) first(name string) *element {
	for child := range e.all(name) {
		return child
	}
	return nil
}

// numberReader reads numeric attributes, and keeps the first error.
type numberReader struct{ err error }

// real returns a finite number, which is 0 if the attribute is absent.
func (r *numberReader) real(e *element, attribute string) float64 {
	return r.parse(e, attribute, e.text(attribute))
}

func (r *numberReader) parse(e *element, what, text string) float64 {
	if text == "" {
		return 0
	}
	n, err := strconv.ParseFloat(text, 64)
	if (err != nil || !(math.Abs(n) < 1<<33)) && r.err == nil {
		r.err = e.errorf("%s must be a number, not %q", what, text)
	}
	return n
}

func (r *numberReader) count(e *element, attribute string, most int) int {
	n, err := strconv.Atoi(e.text(attribute))
	if (err != nil || n < 1 || n > most) && r.err == nil {
		r.err = e.errorf("%s must be a whole number from 1 to %d, not %q", attribute, most, e.text(attribute))
	}
	return n
}

func parseFile(files fs.FS, file, rootName string) (*element, error) {
	if info, err := fs.Stat(files, file); err == nil && info.Size() > maxFileSize {
		return nil, &Error{file, 0, fmt.Sprintf("the file is larger than %d MiB", maxFileSize>>20)}
	}
	data, err := fs.ReadFile(files, file)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, &Error{file, 0, err.Error()}
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return nil, &Error{file, 1, "the file is JSON; save it from Tiled in the XML format"}
	}
	root, err := parseXML(file, data)
	if err == nil && root.name != rootName {
		return nil, root.errorf("expected a Tiled <%s>, but found <%s>", rootName, root.name)
	}
	return root, err
}

func parseXML(file string, data []byte) (*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = fromCharset
	var open []*element
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, &Error{file, syntax.Line, "broken XML: " + syntax.Msg}
		} else if errors.Is(err, io.EOF) {
			return nil, &Error{file, 0, "the file holds no XML"}
		} else if err != nil {
			return nil, &Error{file, line, err.Error()}
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{file: file, line: line, name: token.Name.Local, attributes: token.Attr}
			if open = append(open, e); len(open) > maxDepth {
				return nil, e.errorf("elements are nested more than %d deep", maxDepth)
			}
		case xml.CharData:
			if len(open) > 0 {
				e := open[len(open)-1]
				e.content = append(e.content, token...)
			}
		case xml.EndElement:
			e := open[len(open)-1]
			if open = open[:len(open)-1]; len(open) == 0 {
				return e, nil
			}
			parent := open[len(open)-1]
			parent.children = append(parent.children, e)
		}
	}
}

func fromCharset(name string, input io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(name), "utf") {
		return input, nil // its byte-order mark has already been obeyed
	}
	charset, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding: %w", err)
	}
	return charset.NewDecoder().Reader(input), nil
}
