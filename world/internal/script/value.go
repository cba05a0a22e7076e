package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/table"
)

// A value for Lua is nil, a bool, an int, a float64, a string, a []any of values, a
// [Table] or [JSON].

// Table is names and values in turn. Lua's pairs keeps that order.
type Table []any

// JSON is data that outlasts a call. It is valid, or empty for nil.
type JSON string

const maxNesting = 16

// ParseJSON checks text that comes from outside.
func ParseJSON(text string) (data JSON, ok bool) {
	var value any
	return JSON(text), text == "" || json.Unmarshal([]byte(text), &value) == nil && nesting(value) <= maxNesting
}

func nesting(value any) (deepest int) {
	members, isList := value.([]any)
	if object, ok := value.(map[string]any); ok {
		members = slices.Collect(maps.Values(object))
	} else if !isList {
		return 0
	}
	for _, member := range members {
		deepest = max(deepest, nesting(member))
	}
	return 1 + deepest
}

func (vm *VM) toLua(value any) lua.LValue {
	vm.budget.left--
	switch v := value.(type) {
	case nil:
		return lua.LNil
	case bool:
		return lua.LBool(v)
	case int:
		return lua.LNumber(v)
	case float64:
		return lua.LNumber(v)
	case string:
		if len(v) >= sharedString { // copied, so that counted memory does not depend on how the host shares strings
			vm.budget.left -= len(v) / bytesPerInstruction
			v = strings.Clone(v)
		}
		return lua.LString(v)
	case []any:
		list := table.New(len(v))
		for i, item := range v {
			list.RawSetInt(i+1, vm.toLua(item))
		}
		return list
	case Table:
		fields := vm.root.CreateTable(0, max(len(v)/2, 1))
		for pair := range slices.Chunk(v, 2) {
			fields.RawSetString(pair[0].(string), vm.toLua(pair[1]))
		}
		return fields
	case lua.LValue: // from [Args.Call]
		return v
	case JSON:
		var decoded any
		_ = json.Unmarshal([]byte(v), &decoded) // it is valid, or empty
		vm.budget.left -= len(v) / 4
		return vm.toLua(decoded)
	case map[string]any:
		var fields Table
		for _, name := range slices.Sorted(maps.Keys(v)) {
			fields = append(fields, name, v[name])
		}
		return vm.toLua(fields)
	}
	panic(fmt.Sprintf("a %T is no value for Lua", value))
}

func (vm *VM) fromLua(value lua.LValue) (any, error) {
	switch v := value.(type) {
	case *lua.LNilType:
		return nil, nil
	case lua.LBool:
		return bool(v), nil
	case lua.LNumber:
		return float64(v), nil
	case lua.LString:
		return string(v), nil
	}
	text, err := vm.appendJSON(nil, value, 0)
	return JSON(text), err
}

var errTooLarge = fmt.Errorf("the data takes more than %d bytes", MaxString)

func (vm *VM) appendJSON(text []byte, value lua.LValue, depth int) ([]byte, error) {
	if len(text) > MaxString {
		return nil, errTooLarge
	}
	switch v := value.(type) {
	case lua.LBool:
		return strconv.AppendBool(text, bool(v)), nil
	case lua.LNumber:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return nil, fmt.Errorf("data cannot hold the number %v", float64(v))
		}
		encoded, err := json.Marshal(float64(v))
		return append(text, encoded...), err
	case lua.LString:
		if !utf8.ValidString(string(v)) {
			return nil, errors.New("data cannot hold a string that is not UTF-8")
		}
		encoded, err := json.Marshal(string(v))
		return append(text, encoded...), err
	case *lua.LTable:
		if depth == maxNesting {
			return nil, fmt.Errorf("the data is nested more than %d deep; does a table hold itself?", maxNesting)
		}
		return vm.appendTable(text, v, depth+1)
	}
	return nil, fmt.Errorf("data cannot hold a %s", value.Type())
}

// appendTable writes a list if the keys are 1, 2, 3 and so on, and an object if all are strings.
func (vm *VM) appendTable(text []byte, t *lua.LTable, depth int) (_ []byte, err error) {
	isList, brackets, count := table.At(t, 1) != lua.LNil, "{}", 0
	vm.budget.left -= table.Slots(t) / valuesPerInstruction
	if vm.budget.left < 0 {
		return nil, errRunaway
	}
	if isList {
		brackets = "[]"
	}
	text = append(text, brackets[0])
	for key, value := range table.All(t) {
		count++
		if count > 1 {
			text = append(text, ',')
		}
		if isList && key != lua.LNumber(count) || !isList && key.Type() != lua.LTString {
			return nil, fmt.Errorf("a table of data is a list with no gaps, or has strings for keys; "+
				"this one has the key %.20s", plain(key))
		}
		if !isList {
			text, err = vm.appendJSON(text, key, depth)
			text = append(text, ':')
		}
		if err == nil {
			text, err = vm.appendJSON(text, value, depth)
		}
		if err != nil {
			return nil, err
		}
	}
	return append(text, brackets[1]), nil
}
