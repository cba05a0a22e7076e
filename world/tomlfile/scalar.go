package tomlfile

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// normalize trims a string, and applies the tags "oneof" and "text" to it.
func normalize(raw any, tag reflect.StructTag) any {
	text, isText := raw.(string)
	switch _, isChoice := tag.Lookup("oneof"); {
	case isChoice && (isText || raw == true || raw == false):
		return strings.ToLower(strings.TrimSpace(fmt.Sprint(raw)))
	case !isText || tag.Get("text") == "verbatim":
		return raw
	case tag.Get("text") == "path":
		text = strings.ReplaceAll(text, `\`, "/")
	}
	return strings.TrimSpace(text)
}

// scalar converts raw to type t, if it is a value of that type or a text that spells one.
func scalar(raw any, t reflect.Type) (value reflect.Value, ok bool) {
	if text, isText := raw.(Text); isText {
		raw = text.unquoted()
	}
	switch raw := raw.(type) {
	case string:
		parsed, err := parse(raw, t)
		if err != nil {
			return value, false
		}
		return reflect.ValueOf(parsed).Convert(t), true
	case int64:
		ok = t.Kind() == reflect.Int || t.Kind() == reflect.Float64
	case float64:
		ok = t.Kind() == reflect.Float64 || t.Kind() == reflect.Int && raw == math.Trunc(raw) && math.Abs(raw) < 1<<53
	case bool:
		ok = t.Kind() == reflect.Bool
	}
	if !ok {
		return value, false
	}
	return reflect.ValueOf(raw).Convert(t), true
}

func parse(text string, t reflect.Type) (any, error) {
	switch trimmed := strings.TrimSpace(text); {
	case t == durationType:
		return time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	case t.Kind() == reflect.Int:
		return strconv.Atoi(trimmed)
	case t.Kind() == reflect.Float64:
		return strconv.ParseFloat(trimmed, 64)
	case t.Kind() == reflect.Bool:
		return strconv.ParseBool(trimmed)
	case t.Kind() == reflect.String:
		return text, nil
	}
	return nil, strconv.ErrSyntax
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
	case map[string]any:
		return "a table"
	case []any:
		return "a list"
	}
	return fmt.Sprint(raw)
}
