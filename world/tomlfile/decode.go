package tomlfile

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickhold/tickhold/world/internal/fold"
	"github.com/tickhold/tickhold/world/suggest"
)

// Text is a value from a flag or a variable, which has no type until the schema
// gives it one.
type Text string

func (t Text) unquoted() string {
	trimmed := strings.TrimSpace(string(t))
	if text, err := strconv.Unquote(trimmed); err == nil && trimmed[0] == '"' {
		return text
	}
	return string(t)
}

// split reads a list with commas between its items, in brackets or not.
func (t Text) split() []any {
	text, items := strings.TrimSpace(string(t)), []any{}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, Text(item))
		}
	}
	return items
}

// Fault is a mistake in the value at Path. Its Message names that value.
type Fault struct {
	Path    Path
	Message string
}

// Decode fills the struct or map that into points at, leaving alone the fields
// that values does not mention, and returns every fault that it finds. It changes
// each key of values to the schema's letter case.
func Decode(values map[string]any, into any) []Fault {
	target := reflect.ValueOf(into).Elem()
	d := decoder{root: target.Type()}
	d.value(nil, values, target, "")
	return d.faults
}

type decoder struct {
	root   reflect.Type
	faults []Fault
}

func (d *decoder) fault(path Path, format string, args ...any) {
	d.faults = append(d.faults, Fault{path, fmt.Sprintf(format, args...)})
}

func (d *decoder) value(path Path, raw any, into reflect.Value, tag reflect.StructTag) {
	table, isTable := raw.(map[string]any)
	if text, isText := raw.(Text); isText && into.Kind() == reflect.Slice {
		raw = text.split()
	}
	list, isList := raw.([]any)
	switch kind := into.Kind(); {
	case kind == reflect.Struct && isTable:
		d.table(path, table, into)
	case kind == reflect.Map && isTable:
		into.Set(reflect.MakeMap(into.Type()))
		for _, key := range slices.Sorted(maps.Keys(table)) {
			into.SetMapIndex(reflect.ValueOf(key), d.element(path.with(key), table[key], into.Type(), tag))
		}
	case kind == reflect.Slice && isList:
		into.SetZero()
		for i, item := range list {
			into.Set(reflect.Append(into, d.element(path.with(strconv.Itoa(i+1)), item, into.Type(), tag)))
		}
	default:
		if text, _ := raw.(string); tag.Get("text") == "path" && strings.ContainsFunc(text, unicode.IsControl) {
			d.fault(path, "%s is %q; %s", path, text, backslashHint)
		} else if value, ok := scalar(normalize(raw, tag), into.Type()); ok && allowed(value, tag) {
			into.Set(value)
		} else {
			d.fault(path, "%s must be %s, not %s", path, expected(into.Type(), tag), describe(raw))
		}
	}
}

func (d *decoder) element(path Path, raw any, container reflect.Type, tag reflect.StructTag) reflect.Value {
	element := reflect.New(container.Elem())
	if e, ok := element.Interface().(interface{ SetDefaults() }); ok {
		e.SetDefaults()
	}
	d.value(path, raw, element.Elem(), tag)
	return element.Elem()
}

func (d *decoder) table(path Path, table map[string]any, into reflect.Value) {
	var keys []string
	for _, f := range fieldsOf(into.Type()) {
		keys = append(keys, f.key)
		d.matchCase(path, table, f.key)
		if raw, ok := table[f.key]; ok {
			d.value(path.with(f.key), raw, into.FieldByIndex(f.Index), f.Tag)
		} else if f.option == "required" {
			d.fault(path, "%s is missing", path.with(f.key))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if slices.Contains(keys, fold.Key(key)) {
			continue
		}
		hint := suggest.Hint(key, keys)
		if elsewhere := pathTo(d.root, fold.Key(key)); elsewhere != nil {
			hint = fmt.Sprintf("; did you mean %q?", elsewhere)
		}
		d.fault(path.with(key), "unknown key %s%s", path.with(key), hint)
	}
}

// matchCase renames to key whichever key of a table differs from it only in case.
func (d *decoder) matchCase(path Path, table map[string]any, key string) {
	first := key
	for _, typed := range slices.Sorted(maps.Keys(table)) {
		if typed == key || fold.Key(typed) != key {
			continue
		}
		if _, twice := table[key]; twice {
			d.fault(path.with(typed), "%s is set twice, as %q and as %q", path.with(key), first, typed)
			continue
		}
		table[key], first = table[typed], typed
		delete(table, typed)
	}
}
