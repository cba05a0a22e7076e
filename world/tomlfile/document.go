// Package tomlfile reads the TOML that people write, strictly: a mistake is
// reported with its line, its cause and the nearest valid name. It accepts what is
// unambiguous: a key in another case, a number in quotes, stray space.
//
// A struct is the schema. Its fields carry these tags:
//
//	toml:"name"       the key; ",required" demands it, ",omitempty" hides a zero value
//	range:"1,100"     the bounds of a number or a duration
//	oneof:"a,b"       the values that a string may have
//	text:"path"       a string in which a backslash means '/'
//	text:"verbatim"   a string that keeps the space around it
//	doc:"..."         the comment that [Format] prints
//
// A struct with a SetDefaults method has it called before a table is decoded
// into a new element of a map or a list.
package tomlfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tickhold/tickhold/world/internal/fold"
)

// Path names a value by the keys that lead to it. List items count from "1".
type Path []string

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// String returns the path as a dotted TOML key.
func (p Path) String() string {
	keys := make([]string, len(p))
	for i, key := range p {
		keys[i] = key
		if !bareKey.MatchString(key) {
			keys[i] = quote(key)
		}
	}
	return strings.Join(keys, ".")
}

func (p Path) with(key string) Path { return append(slices.Clip(p), key) }

// Document is a parsed file.
type Document struct {
	Values map[string]any
	lines  map[string]int
}

// SyntaxError is the reason that a file is not TOML.
type SyntaxError struct {
	Line    int
	Message string
}

// UTF8 decodes a file by its byte-order mark, if it has one.
func UTF8(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad sequences become U+FFFD
	return text
}

// Parse reads a file, in any encoding that [UTF8] takes.
func Parse(data []byte) (*Document, *SyntaxError) {
	data = UTF8(data)
	d := &Document{lines: map[string]int{}}
	sections, tooDeep := d.findLines(data)
	if tooDeep != 0 { // checked first, because decoding is quadratic in the depth
		return nil, &SyntaxError{tooDeep, fmt.Sprintf("keys and lists are nested more than %d deep", maxDepth)}
	}
	var err error
	if d.Values, err = unmarshal(sections); err != nil {
		return nil, syntaxError(data, err)
	}
	return d, nil
}

// Line returns the line of the key at path, or else of the table around it, or 0.
func (d *Document) Line(path Path) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if line := cmp.Or(d.lines[path.String()], d.lines[folded(path)]); line > 0 {
			return line
		}
	}
	return 0
}

// Has reports whether the file sets the key at path.
func (d *Document) Has(path Path) bool {
	return d.lines[path.String()] > 0 || d.lines[folded(path)] > 0
}

// folded returns a form of a path that is the same in any letter case.
func folded(path Path) string {
	var key strings.Builder
	for _, part := range path {
		key.WriteString("\x00" + fold.Key(part))
	}
	return key.String()
}

const backslashHint = `between double quotes a backslash starts an escape, so write "/" or use 'single quotes'`

var (
	// lookalike matches the special spaces and quotes of word processors and web pages.
	lookalike = regexp.MustCompile(`^[\p{Zs}\p{Pi}\p{Pf}]`)
	// badEscape matches the parser's messages about an escape sequence.
	badEscape = regexp.MustCompile(`escape|hex`)
	// repeatedTable matches the parser's message about a second table of one name.
	repeatedTable = regexp.MustCompile(`^table .* already exists$`)
	// bareWord matches a line whose value starts with a word.
	bareWord = regexp.MustCompile(`^[^="']*=\s*([A-Za-z]\w*)`)
)

func syntaxError(data []byte, err error) *SyntaxError {
	e := &SyntaxError{1, strings.TrimPrefix(err.Error(), "toml: ")}
	positioned, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return e
	}
	line, column := positioned.Position()
	text := bytes.Split(data, []byte("\n"))[line-1]
	switch rest := text[min(column-1, len(text)):]; {
	case !utf8.Valid(text):
		e.Message = "the text is not UTF-8; save the file in that encoding"
	case len(lookalike.Find(rest)) > 1:
		e.Message = fmt.Sprintf("%+q only looks like a plain space or quote; type it again", lookalike.Find(rest))
	case bytes.ContainsRune(text, '\\') && badEscape.MatchString(e.Message):
		e.Message += "; " + backslashHint
	case len(rest) > 0 && rest[0] >= utf8.RuneSelf:
		r, _ := utf8.DecodeRune(rest)
		e.Message = fmt.Sprintf("a name or a text with %q in it needs quotes around it", r)
	case isUnquotedText(text):
		e.Message += "; a text needs quotes around it"
	case repeatedTable.MatchString(e.Message):
		e.Message += "; move these keys up into it, or give this table another name"
	}
	e.Line = line
	return e
}

// isUnquotedText reports whether a line's value starts with a word that TOML does not have.
func isUnquotedText(line []byte) bool {
	word := bareWord.FindSubmatch(line)
	return word != nil && !slices.Contains([]string{"true", "false", "inf", "nan"}, strings.ToLower(string(word[1])))
}

// keysPerBatch is how many top-level keys are decoded at once. The decoder compares each table with all before it,
// so a file of thousands is decoded in parts. No rule of TOML spans two top-level keys.
const keysPerBatch = 64

// section is a table, or a key outside every table. It runs from the start of its line to the next section.
type section struct {
	text  []byte
	batch int
}

// unmarshal is [toml.Unmarshal] of a file's sections, in a time that is in proportion to their number.
func unmarshal(sections []section) (map[string]any, error) {
	batches := map[int][]byte{}
	for _, s := range sections {
		batches[s.batch] = append(batches[s.batch], s.text...)
	}
	values := map[string]any{}
	for batch := range len(batches) {
		var part map[string]any
		if toml.Unmarshal(batches[batch], &part) == nil {
			maps.Copy(values, part)
			continue
		}
		// With blank lines in place of the other batches, the error has its line in the whole file.
		var text []byte
		for _, s := range sections {
			if s.batch != batch {
				s.text = bytes.Repeat([]byte("\n"), bytes.Count(s.text, []byte("\n")))
			}
			text = append(text, s.text...)
		}
		return nil, toml.Unmarshal(text, new(map[string]any))
	}
	return values, nil
}
