package tiled

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize = 256 << 20
	maxDepth    = 64
)

// element is a node of a file's tree, with its names in lower case. JSON files get the same tree as TMX files.
type element struct {
	file       string
	line       int
	name       string
	attributes []attribute
	children   []*element
	content    []byte
}

type attribute struct{ name, value string }

func (e *element) errorf(format string, args ...any) error {
	return errorAt(e.file, e.line, format, args...)
}

// text returns an attribute without the space around it, or "".
func (e *element) text(attribute string) string {
	for _, a := range e.attributes {
		if a.name == attribute {
			return strings.TrimSpace(a.value)
		}
	}
	return ""
}

// word returns an attribute whose values are Tiled's keywords, in lower case.
func (e *element) word(attribute string) string { return strings.ToLower(e.text(attribute)) }

// flag returns an attribute that is on or off.
func (e *element) flag(attribute string, otherwise bool) bool {
	if on, err := strconv.ParseBool(e.word(attribute)); err == nil {
		return on
	}
	return otherwise
}

// pathIn returns the file that an attribute names.
func (e *element) pathIn(attribute string) string {
	return path.Join(path.Dir(e.file), strings.ReplaceAll(e.text(attribute), `\`, "/"))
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
	n, err := strconv.ParseFloat(e.text(attribute), 64)
	if (err != nil || n < 1 || n > float64(most) || n != math.Trunc(n)) && r.err == nil {
		r.err = e.errorf("%s must be a whole number from 1 to %d, not %q", attribute, most, e.text(attribute))
	}
	return int(n)
}

func parseFile(files fs.FS, file, rootName string) (*element, error) {
	if info, err := fs.Stat(files, file); err == nil && info.Size() > maxFileSize {
		return nil, errorAt(file, 0, "the file is larger than %d MiB", maxFileSize>>20)
	}
	data, err := fs.ReadFile(files, file)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, errorAt(file, 0, "%v", err)
	}
	if len(data) > 0 && data[0] >= utf8.RuneSelf { // it may have a byte-order mark
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad sequences become U+FFFD
	}
	var root *element
	if text := bytes.TrimSpace(data); len(text) > 0 && (text[0] == '{' || text[0] == '[') {
		root, err = parseJSON(file, data, rootName)
	} else {
		root, err = parseXML(file, data)
	}
	if err == nil && root.name != rootName {
		message := fmt.Sprintf("expected a Tiled %s, but found %q", rootName, root.name)
		return nil, &Error{file, root.line, message, ErrOtherKind}
	}
	return root, err
}
