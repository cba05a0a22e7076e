package scenario

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/tickhold/tickhold/world/sketch"
	"github.com/tickhold/tickhold/world/tomlfile"
)

const divider = "----"

var (
	outputLine  = regexp.MustCompile(`^-?\d+\.\d\d( |$)`)
	dividerLine = regexp.MustCompile(`^-{3,}$`)
	wholeLine   = regexp.MustCompile(`[^\r\n]*(\r\n|\r|\n)|[^\r\n]+`)
)

// file is a scenario as it was written.
type file struct {
	// raw has each line with its ending, and bare has it with no space at either end.
	raw, bare []string
	encoding  encoding.Encoding
	sketch    string
	blocks    []block
}

// block is some steps, and what they expect. Its numbers are indexes of lines.
type block struct {
	// If it has no divider, that is equal to end.
	first, divider, end int
	steps               []int
	expected            []string
}

func parseFile(name string, data []byte) (*file, error) {
	f := &file{raw: wholeLine.FindAllString(string(tomlfile.UTF8(data)), -1), encoding: encodingOf(data)}
	script, firstHeading := 0, 0
	for i, line := range f.raw {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, &Error{name, i + 1, "the text is not UTF-8; save the file in that encoding"}
		}
		f.bare = append(f.bare, plain(line))
		switch section, isHeading := sketch.Heading(f.bare[i]); {
		case isHeading && script > 0:
			return nil, &Error{name, i + 1, `"-- script --" must be the last section`}
		case section == "script":
			script = i + 1
		case isHeading && firstHeading == 0:
			firstHeading = i + 1
		}
	}
	if script == 0 && firstHeading > 0 {
		return nil, &Error{name, firstHeading, `the sketch has no end; put a line "-- script --" before the steps`}
	}
	var drawn strings.Builder
	for _, line := range f.raw[:max(script-1, 0)] {
		drawn.WriteString(strings.TrimRight(line, " \t\r\n") + "\n")
	}
	f.sketch = drawn.String()
	for next := script; next < len(f.bare); {
		b, err := f.parseBlock(name, next)
		if err != nil {
			return nil, err
		}
		if len(b.steps) > 0 {
			f.blocks = append(f.blocks, b)
		}
		next = b.end + 1
	}
	if len(f.blocks) == 0 {
		return nil, &Error{name, max(script, 1), "the scenario has no steps"}
	}
	return f, nil
}

// plain drops the differences in a line that a reader cannot see.
func plain(line string) string { return strings.TrimSpace(strings.ReplaceAll(line, "\u00a0", " ")) }

// parseBlock reads up to a blank line that no divider follows.
func (f *file) parseBlock(name string, first int) (block, error) {
	b := block{first: first, divider: -1}
	for b.end = first; b.end < len(f.bare); b.end++ {
		line, divided, mistake := f.bare[b.end], b.divider >= 0, ""
		if line == "" && (divided || len(b.steps) == 0 || !f.dividerComes(b.end)) {
			break
		}
		switch isOutput := outputLine.MatchString(line); {
		case line == "" || line[0] == '#':
		case dividerLine.MatchString(line) && (divided || len(b.steps) == 0):
			mistake = `"----" must follow some steps; a blank line ends a block`
		case dividerLine.MatchString(line):
			b.divider = b.end
		case isOutput && divided:
			b.expected = append(b.expected, line)
		case isOutput:
			mistake = `a line of output must come after "----", with no blank line between`
		case divided:
			mistake = `a line of output starts with its time, such as "0.01"; put a blank line before a step`
		default:
			b.steps = append(b.steps, b.end)
		}
		if mistake != "" {
			return b, &Error{name, b.end + 1, mistake}
		}
	}
	if b.divider < 0 {
		b.divider = b.end
	}
	return b, nil
}

func (f *file) dividerComes(from int) bool {
	at := slices.IndexFunc(f.bare[from:], func(line string) bool { return line != "" })
	return at >= 0 && dividerLine.MatchString(f.bare[from+at])
}

// updated returns the file with what each block has seen. It changes only the blocks that expect something else.
func (f *file) updated(seen [][]string) []byte {
	var lines []string
	next := 0
	for i, b := range f.blocks {
		if !slices.Equal(b.expected, seen[i]) {
			lines = slices.Concat(lines, f.raw[next:b.divider], f.output(b, seen[i]))
			next = b.end
		}
	}
	newline := "\n"
	if ending := f.raw[0][len(strings.TrimRight(f.raw[0], "\r\n")):]; ending != "" {
		newline = ending
	}
	var text bytes.Buffer
	for _, line := range lines {
		text.WriteString(line)
		if !strings.ContainsAny(line, "\r\n") {
			text.WriteString(newline)
		}
	}
	text.WriteString(strings.Join(f.raw[next:], ""))
	data, _ := f.encoding.NewEncoder().Bytes(text.Bytes()) // each encoding has all of Unicode
	return data
}

// output returns a block's new lines from its divider on. A comment among them stays before the line that it was
// before, or if that has gone, after as many lines as it was.
func (f *file) output(b block, seen []string) []string {
	lines, comments, count := []string{divider}, map[int][]string{}, 0
	if b.divider < b.end {
		lines[0] = f.raw[b.divider]
	}
	for i := b.divider + 1; i < b.end; i++ {
		if f.bare[i][0] != '#' {
			count++
			continue
		}
		at := len(seen)
		if count < len(b.expected) {
			at = slices.Index(seen, b.expected[count])
		}
		if at < 0 {
			at = min(count, len(seen))
		}
		comments[at] = append(comments[at], f.raw[i])
	}
	for i, line := range seen {
		lines = append(append(lines, comments[i]...), line)
	}
	return append(lines, comments[len(seen)]...)
}

// encodingOf returns the encoding that a file's byte-order mark names.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\ufeff")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}
