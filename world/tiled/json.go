package tiled

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// value is a JSON value that remembers where it stood, and the key that it had.
type value struct {
	key  string
	line int
	// kind is '{', '[', or 0 for a scalar, which is then in text.
	kind    json.Delim
	text    string
	members []*value
}

// get returns the member with a key, in any case, or else an empty scalar.
func (v *value) get(key string) *value {
	for _, m := range v.members {
		if strings.EqualFold(m.key, key) {
			return m
		}
	}
	return &value{}
}

func (v *value) has(key string) bool { return v.get(key).key != "" }

const tooDeep = "values are nested more than %d deep"

type jsonParser struct {
	*json.Decoder
	file         string
	data         []byte
	offset, line int
}

// parseJSON reads a file into the elements that the same map would have as TMX.
func parseJSON(file string, data []byte, likelyName string) (*element, error) {
	p := jsonParser{Decoder: json.NewDecoder(bytes.NewReader(data)), file: file, data: data, line: 1}
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		i += size
		if r == utf8.RuneError && size == 1 {
			return nil, errorAt(file, p.lineAt(i), "the text is not UTF-8; save the file in that encoding")
		}
	}
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if ok && strings.HasSuffix(syntax.Error(), "max depth") {
		return nil, errorAt(file, p.lineAt(int(syntax.Offset)-1), tooDeep, maxDepth)
	} else if ok {
		return nil, errorAt(file, p.lineAt(int(syntax.Offset)-1), "broken JSON: %v", syntax)
	}
	p.UseNumber()
	root, err := p.value("", 0)
	if err != nil {
		return nil, err
	}
	return jsonConverter(file).element(kindOf(root, likelyName), root), nil
}

// kindOf returns the kind of a file, such as "map". Old versions of the editor do not record it.
func kindOf(root *value, likely string) string {
	switch kind := strings.ToLower(strings.TrimSpace(root.get("type").text)); {
	case kind != "":
		return kind
	case root.has("layers"):
		return "map"
	case likely == "map":
		return "JSON with no layers"
	}
	return likely
}

// lineAt returns the line of an offset. Offsets must not decrease from call to call.
func (p *jsonParser) lineAt(offset int) int {
	p.offset, p.line = offset, p.line+bytes.Count(p.data[p.offset:offset], []byte("\n"))
	return p.line
}

func (p *jsonParser) value(key string, depth int) (*value, error) {
	rest := bytes.TrimLeft(p.data[p.InputOffset():], ": \t\r\n")
	if strings.EqualFold(key, "data") && bytes.HasPrefix(rest, []byte("[")) {
		// Tile data is most of a map, so it is kept as one text, which reads like the CSV of TMX.
		var raw json.RawMessage
		v := &value{key: key, line: p.lineAt(int(p.InputOffset())), kind: '['}
		err := p.Decode(&raw)
		v.text = strings.Trim(string(raw), "[]")
		return v, err
	}
	token, err := p.Token()
	v := &value{key: key, line: p.lineAt(int(p.InputOffset()))}
	v.kind, _ = token.(json.Delim)
	if v.kind == 0 {
		if token != nil {
			v.text = fmt.Sprint(token)
		}
		return v, err
	}
	if depth == maxDepth {
		return nil, errorAt(p.file, v.line, tooDeep, maxDepth)
	}
	for p.More() {
		var name string
		if v.kind == '{' {
			token, _ := p.Token() // the whole file has been checked
			name, _ = token.(string)
		}
		member, err := p.value(strings.TrimSpace(name), depth+1)
		if err != nil {
			return nil, err
		}
		v.members = append(v.members, member)
	}
	_, err = p.Token()
	return v, err
}
