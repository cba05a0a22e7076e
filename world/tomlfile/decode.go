package tomlfile

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Text is a value from a flag or a variable, which has no type until the schema
// gives it one.
type Text string

// split reads a list with commas between its items, in brackets or not.
func (t Text) split() []any {
	text, items := strings.TrimSpace(string(t)), []any{}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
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
// that values does not mention, and returns every fault that it finds.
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
		if value, ok := scalar(raw, into.Type()); ok && allowed(value, tag) {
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
		if raw, ok := table[f.key]; ok {
			d.value(path.with(f.key), raw, into.FieldByIndex(f.Index), f.Tag)
		} else if f.option == "required" {
			d.fault(path, "%s is missing", path.with(f.key))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if slices.Contains(keys, key) {
			continue
		}
		hint := Suggest(key, keys)
		if elsewhere := pathTo(d.root, key); elsewhere != nil {
			hint = fmt.Sprintf("; did you mean %q?", elsewhere)
		}
		d.fault(path.with(key), "unknown key %s%s", path.with(key), hint)
	}
}

// scalar converts raw to type t, if it is a value of that type.
func scalar(raw any, t reflect.Type) (value reflect.Value, ok bool) {
	if text, isText := raw.(Text); isText {
		raw = parseText(string(text), t)
	}
	switch raw := raw.(type) {
	case string:
		if t == durationType {
			d, err := time.ParseDuration(strings.ReplaceAll(raw, " ", ""))
			return reflect.ValueOf(d), err == nil
		}
		ok = t.Kind() == reflect.String
	case int64:
		ok = t.Kind() == reflect.Int || t.Kind() == reflect.Float64
	case float64:
		ok = t.Kind() == reflect.Float64
	case bool:
		ok = t.Kind() == reflect.Bool
	}
	if !ok {
		return value, false
	}
	return reflect.ValueOf(raw).Convert(t), true
}

// parseText returns text as a TOML value of type t, or unchanged if it is none.
func parseText(text string, t reflect.Type) any {
	trimmed := strings.TrimSpace(text)
	if n, err := strconv.ParseInt(trimmed, 10, 64); err == nil && t.Kind() == reflect.Int {
		return n
	}
	if f, err := strconv.ParseFloat(trimmed, 64); err == nil && t.Kind() == reflect.Float64 {
		return f
	}
	if b, err := strconv.ParseBool(trimmed); err == nil && t.Kind() == reflect.Bool {
		return b
	}
	if unquoted, err := strconv.Unquote(trimmed); err == nil && trimmed[0] == '"' {
		return unquoted
	}
	return text
}

func allowed(value reflect.Value, tag reflect.StructTag) bool {
	if choices, ok := tag.Lookup("oneof"); ok {
		return slices.Contains(strings.Split(choices, ","), value.String())
	}
	least, most, bounded := strings.Cut(tag.Get("range"), ",")
	if !bounded {
		return true
	}
	number := func(v reflect.Value) float64 { return v.Convert(reflect.TypeFor[float64]()).Float() }
	low, _ := scalar(Text(least), value.Type())
	high, _ := scalar(Text(most), value.Type())
	return number(low) <= number(value) && number(value) <= number(high)
}

func expected(t reflect.Type, tag reflect.StructTag) string {
	if choices, ok := tag.Lookup("oneof"); ok {
		return `one of "` + strings.ReplaceAll(choices, ",", `", "`) + `"`
	}
	bounds := ""
	if least, most, ok := strings.Cut(tag.Get("range"), ","); ok {
		bounds = " from " + least + " to " + most
	}
	if t == durationType {
		return "a duration" + bounds + `, with its unit, such as "30s"`
	}
	return map[reflect.Kind]string{
		reflect.Int:     "a whole number" + bounds,
		reflect.Float64: "a number" + bounds,
		reflect.Bool:    "true or false",
		reflect.String:  "text in quotes",
		reflect.Slice:   "a list in [brackets]",
		reflect.Map:     "a table",
		reflect.Struct:  "a table",
	}[t.Kind()]
}

func describe(raw any) string {
	switch raw := raw.(type) {
	case string:
		return fmt.Sprintf("the text %q", raw)
	case Text:
		return strconv.Quote(string(raw))
	case float64:
		if raw == float64(int64(raw)) {
			return strconv.FormatFloat(raw, 'f', 1, 64)
		}
	case map[string]any:
		return "a table"
	case []any:
		return "a list"
	}
	return fmt.Sprint(raw)
}
