package store

import (
	"database/sql/driver"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

// jsonList stores a slice in a column of JSON.
type jsonList[T any] []T

type (
	stacks     = jsonList[world.Stack]
	containers = jsonList[saved.Container]
)

func (l *jsonList[T]) Value() (driver.Value, error) {
	if len(*l) == 0 {
		return "[]", nil
	}
	text, err := json.Marshal(*l)
	return string(text), err
}

func (l *jsonList[T]) Scan(value any) error {
	text, _ := value.(string)
	*l = nil
	if text == "[]" {
		return nil
	}
	return json.Unmarshal([]byte(text), l)
}

// jsonTraits stores traits as one object.
type jsonTraits saved.Traits

func (t *jsonTraits) Value() (driver.Value, error) {
	if reflect.ValueOf(t).Elem().IsZero() {
		return "{}", nil
	}
	text, err := json.Marshal(t)
	return string(text), err
}

func (t *jsonTraits) Scan(value any) error {
	text, _ := value.(string)
	*t = jsonTraits{}
	return json.Unmarshal([]byte(text), t)
}

// jsonColumn stores what a pointer points to in a column of JSON. Nil is NULL.
type jsonColumn struct{ pointer any }

func (d jsonColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(d.pointer)
	if string(text) == "null" {
		return nil, err
	}
	return string(text), err
}

func (d jsonColumn) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		text = "null"
	}
	return json.Unmarshal([]byte(text), d.pointer)
}

// jsonFields stores a character's fields as one object, so that SQL can look into them.
type jsonFields []world.Field

func (f *jsonFields) Value() (driver.Value, error) {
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

func (f *jsonFields) Scan(value any) error {
	text, _ := value.(string)
	*f = nil
	if text == "{}" {
		return nil
	}
	var object map[string]json.RawMessage
	err := json.Unmarshal([]byte(text), &object)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		*f = append(*f, world.Field{Name: name, Value: string(object[name])})
	}
	return err
}
