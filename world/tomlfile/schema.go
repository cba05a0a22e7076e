package tomlfile

import (
	"reflect"
	"strings"
	"sync"
	"time"
)

var durationType = reflect.TypeFor[time.Duration]()

// field is one key of a table.
type field struct {
	reflect.StructField
	key, option string
}

// knownFields has the result of fieldsOf by type, which every table of a file asks for.
var knownFields sync.Map

// fieldsOf lists the keys of a struct, those of embedded structs included. The caller must not change the list.
func fieldsOf(t reflect.Type) (fields []field) {
	if known, ok := knownFields.Load(t); ok {
		return known.([]field)
	}
	for _, f := range reflect.VisibleFields(t) {
		if tag, ok := f.Tag.Lookup("toml"); ok {
			key, option, _ := strings.Cut(tag, ",")
			fields = append(fields, field{f, key, option})
		}
	}
	knownFields.Store(t, fields)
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
