package tomlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
)

// entry is one key of a table that is being written.
type entry struct {
	key     string
	comment string // a whole line, or empty
	value   reflect.Value
}

func (e entry) isTable() bool {
	return e.value.Kind() == reflect.Struct || e.value.Kind() == reflect.Map
}

func entriesOf(table reflect.Value) (entries []entry) {
	if table.Kind() == reflect.Map {
		for key, value := range table.Seq2() {
			entries = append(entries, entry{key: key.String(), value: value})
		}
		slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
		return entries
	}
	for _, f := range fieldsOf(table.Type()) {
		e := entry{key: f.key, value: table.FieldByIndex(f.Index)}
		if doc := f.Tag.Get("doc"); doc != "" {
			e.comment = "# " + doc + "\n"
		}
		if f.option != "omitempty" || !e.value.IsZero() {
			entries = append(entries, e)
		}
	}
	return entries
}

// Format returns a struct of tables, lists and scalars as commented TOML, which
// [Decode] reads back to the same values.
func Format(schema any) string {
	var out strings.Builder
	formatTable(&out, nil, reflect.ValueOf(schema))
	return strings.TrimPrefix(out.String(), "\n")
}

func formatTable(out *strings.Builder, path Path, table reflect.Value) {
	entries := entriesOf(table)
	for _, e := range entries {
		if !e.isTable() {
			fmt.Fprintf(out, "%s%s = %s\n", e.comment, Path{e.key}, literal(e.value))
		}
	}
	for _, e := range entries {
		if e.isTable() {
			fmt.Fprintf(out, "\n%s[%s]\n", e.comment, path.with(e.key))
			formatTable(out, path.with(e.key), e.value)
		}
	}
}

func literal(v reflect.Value) string {
	switch {
	case v.Kind() == reflect.String, v.Type() == durationType:
		return quote(fmt.Sprint(v))
	case v.Kind() == reflect.Slice:
		var items []string
		for _, item := range v.Seq2() {
			items = append(items, literal(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(v)
}

// Values returns a struct of tables, lists and scalars in the form that [Decode] takes.
func Values(schema any) map[string]any {
	values := map[string]any{}
	_ = toml.Unmarshal([]byte(Format(schema)), &values) // Format writes only valid TOML
	return values
}

// quote returns s as a TOML string. Go's own escapes are not all valid there.
func quote(s string) string {
	var out strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case !unicode.IsPrint(r):
			fmt.Fprintf(&out, `\U%08X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
