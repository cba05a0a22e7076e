package gateway

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/tickhold/tickhold/proto"
)

// parseClientJSON reads a ClientMessage. As in binary, it ignores fields that it does not know, unless that leaves
// no message at all.
func parseClientJSON(text []byte) (*proto.ClientMessage, error) {
	m := new(proto.ClientMessage)
	strictErr := protojson.Unmarshal(text, m)
	if strictErr != nil {
		if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(text, m); err != nil {
			return nil, withoutLibraryPrefix(err)
		}
		if err := checkEnumNames(text, m.ProtoReflect().Descriptor()); err != nil {
			return nil, err
		}
	}
	switch {
	case m.Body != nil:
		return m, nil
	case strictErr != nil:
		return nil, withoutLibraryPrefix(strictErr)
	}
	return nil, errors.New(`it needs one field, such as "hello" or "command"`)
}

// withoutLibraryPrefix returns an error of protojson with only its place and its cause. That may quote the input.
func withoutLibraryPrefix(err error) error {
	cause := strings.TrimLeftFunc(strings.TrimPrefix(err.Error(), "proto:"), unicode.IsSpace)
	return fmt.Errorf("%.200s", strings.ToValidUTF8(cause, "?"))
}

// checkEnumNames refuses the name of a value that its enum lacks. Along with unknown fields, protojson discards such
// a name and leaves the enum's first value. A line for a misspelt channel would then be said aloud.
func checkEnumNames(text []byte, message protoreflect.MessageDescriptor) error {
	var object map[string]json.RawMessage
	if err := json.Unmarshal(text, &object); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		field := cmp.Or(message.Fields().ByJSONName(name), message.Fields().ByTextName(name))
		if field == nil {
			continue
		}
		values := []json.RawMessage{object[name]}
		if field.IsList() {
			_ = json.Unmarshal(object[name], &values) // protojson has read it as a list
		}
		for _, value := range values {
			if err := checkEnumNamesOfField(value, field); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkEnumNamesOfField(value []byte, field protoreflect.FieldDescriptor) error {
	if field.Message() != nil {
		return checkEnumNames(value, field.Message())
	}
	var name *protoreflect.Name
	isName := field.Enum() != nil && json.Unmarshal(value, &name) == nil && name != nil
	if isName && field.Enum().Values().ByName(*name) == nil {
		return fmt.Errorf("the field %q has no value %.40q; see the enum %s",
			field.JSONName(), *name, field.Enum().Name())
	}
	return nil
}
