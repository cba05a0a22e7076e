package tomlfile

import (
	"reflect"
	"strings"
	"time"
)

var durationType = reflect.TypeFor[time.Duration]()

// field is one key of a table.
type field struct {
	reflect.StructField
	key, option string
}

// fieldsOf lists the keys of a struct, those of embedded structs included.
func fieldsOf(t reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		if tag, ok := f.Tag.Lookup("toml"); ok {
			key, option, _ := strings.Cut(tag, ",")
			fields = append(fields, field{f, key, option})
		}
	}
	return fields
}

// pathTo returns where the schema t has a key with this name, or nil.
func pathTo(t reflect.Type, key string) Path {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range fieldsOf(t) {
		if f.key == key {
			return Path{key}
		}
		if rest := pathTo(f.Type, key); rest != nil {
			return append(Path{f.key}, rest...)
		}
	}
	return nil
}
