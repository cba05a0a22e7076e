package table

import (
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// gopher-lua has no way to shrink a table, or even to ask for its size. This file is the only one that reaches into
// it. If an upgrade changes one of these fields, every program that imports the package panics at its start.
var (
	listPart    = part[[]lua.LValue]("array")
	stringsPart = part[map[string]lua.LValue]("strdict")
	othersPart  = part[map[lua.LValue]lua.LValue]("dict")
	orderPart   = part[[]lua.LValue]("keys")
	placesPart  = part[map[lua.LValue]int]("k2i")
)

// offset is where a table has a field of the type T.
type offset[T any] uintptr

func part[T any](name string) offset[T] {
	field, ok := reflect.TypeFor[lua.LTable]().FieldByName(name)
	if !ok || field.Type != reflect.TypeFor[T]() {
		panic("the tables of gopher-lua no longer have the field " + name)
	}
	return offset[T](field.Offset)
}

func (o offset[T]) of(t *lua.LTable) *T { return (*T)(unsafe.Add(unsafe.Pointer(t), o)) }

// Size estimates the bytes of a table, without those of its keys and values. It depends only on what was done to
// the table, and not on how Go allocates.
func Size(t *lua.LTable) int {
	const empty, perItem, firstKey, perKey = 144, 20, 480, 112
	size := empty + perItem*len(*listPart.of(t))
	if keys := len(*orderPart.of(t)); keys > 0 {
		size += firstKey + perKey*keys
	}
	return size
}

// Held visits all that a table keeps in memory: its metatable, its values and its keys, even deleted ones.
func Held(t *lua.LTable, visit func(lua.LValue)) {
	visit(t.Metatable)
	for _, value := range *listPart.of(t) {
		visit(value)
	}
	for _, key := range *orderPart.of(t) {
		visit(key)
		visit(t.RawGetH(key))
	}
}
