package table

import lua "github.com/yuin/gopher-lua"

// heldKey is a number as a key in a constructor. gopher-lua does not know it for a number, so it pads no list for it.
type heldKey struct{ lua.LNumber }

// Hold returns what stands for a key in a constructor, until [Finish].
func Hold(key lua.LValue) lua.LValue {
	if n, ok := key.(lua.LNumber); ok && n >= 1 {
		return heldKey{n}
	}
	return key
}

// Finish ends a constructor. It adds values to the list, nils too, and gives the keys from [Hold] their meaning.
// An item of the list wins over a field with the same key.
func Finish(t *lua.LTable, values []lua.LValue) error {
	items := append(*listPart.of(t), values...)
	if len(items) > MaxList {
		return errFull
	}
	old := *t
	*t = *New(0)
	*listPart.of(t) = items
	for key, value := range Keyed(&old) {
		if held, ok := key.(heldKey); ok {
			key = held.LNumber
		}
		if i := index(key); i == 0 || i > len(items) {
			if err := Set(t, key, value); err != nil {
				return err
			}
		}
	}
	return nil
}
