package store

import (
	"database/sql/driver"
	"encoding/json"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world"
)

// list is a slice as a column of JSON holds it.
type list[T any] []T

type stacks = list[world.Stack]

func (l *list[T]) Value() (driver.Value, error) {
	if len(*l) == 0 {
		return "[]", nil
	}
	text, err := json.Marshal(*l)
	return string(text), err
}

func (l *list[T]) Scan(value any) error {
	text, _ := value.(string)
	if *l = nil; text == "[]" {
		return nil
	}
	return json.Unmarshal([]byte(text), l)
}

// document is a pointer as a column of JSON holds what it points to. Nil is NULL.
type document struct{ pointer any }

func (d document) Value() (driver.Value, error) {
	text, err := json.Marshal(d.pointer)
	if string(text) == "null" {
		return nil, err
	}
	return string(text), err
}

func (d document) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		text = "null"
	}
	return json.Unmarshal([]byte(text), d.pointer)
}

// fields is those of a character as one object, so that SQL can look into them.
type fields []world.Field

func (f *fields) Value() (driver.Value, error) {
	if len(*f) == 0 {
		return "{}", nil
	}
	object := map[string]json.RawMessage{}
	for _, field := range *f {
		object[field.Name] = json.RawMessage(field.Value)
	}
	text, err := json.Marshal(object)
	return string(text), err
}

func (f *fields) Scan(value any) error {
	text, _ := value.(string)
	if *f = nil; text == "{}" {
		return nil
	}
	var object map[string]json.RawMessage
	err := json.Unmarshal([]byte(text), &object)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		*f = append(*f, world.Field{Name: name, Value: string(object[name])})
	}
	return err
}
