package replay

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/tickhold/tickhold/world/zoneio"
)

// outputHash sums up what a step did. Which client or save comes first makes no difference to anyone, so it makes
// none to the hash.
type outputHash struct {
	// Frames covers the bytes for clients, and State the rest.
	Frames, State uint64
}

// hasher keeps its buffer from one step to the next.
type hasher struct{ buffer []byte }

func (h *hasher) hash(out *zoneio.Output) (sum outputHash) {
	for _, f := range out.Frames {
		sum.Frames += xxhash.Sum64(f.Data)*uint64(2*f.Character+1) + uint64(f.Answered)
	}
	for i := range out.Saves {
		sum.State += h.of(&out.Saves[i])
	}
	if len(out.Ledger)+len(out.Incidents)+len(out.Reports)+len(out.ScriptLogs) > 0 {
		sum.State += h.of([]any{out.Ledger, out.Incidents, out.Reports, out.ScriptLogs})
	}
	if out.Outbox.Len() > 0 {
		sum.State += h.of(out.Outbox)
	}
	return sum
}

func (h *hasher) of(value any) uint64 {
	h.buffer = appendValue(h.buffer[:0], reflect.ValueOf(value))
	return xxhash.Sum64(h.buffer)
}

// appendValue encodes plain data. Unlike JSON it leaves out the names of fields, so that a recording outlasts their
// renaming, and it takes an empty list for a nil one, as gob does.
func appendValue(to []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case v.CanInt():
		return binary.AppendVarint(to, v.Int())
	case v.CanUint():
		return binary.AppendUvarint(to, v.Uint())
	case v.CanFloat():
		return binary.AppendUvarint(to, math.Float64bits(v.Float()))
	case kind == reflect.String:
		return append(binary.AppendUvarint(to, uint64(v.Len())), v.String()...)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			to = appendValue(to, v.Field(i))
		}
		return to
	case kind == reflect.Slice:
		to = binary.AppendUvarint(to, uint64(v.Len()))
		for i := range v.Len() {
			to = appendValue(to, v.Index(i))
		}
		return to
	case kind == reflect.Map:
		keys := v.MapKeys() // they are all strings
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		to = binary.AppendUvarint(to, uint64(len(keys)))
		for _, key := range keys {
			to = appendValue(appendValue(to, key), v.MapIndex(key))
		}
		return to
	case v.IsZero():
		return append(to, 0)
	case kind == reflect.Bool:
		return append(to, 1)
	case kind == reflect.Interface:
		return appendValue(append(to, v.Elem().Type().Name()...), v.Elem())
	default:
		return appendValue(append(to, 1), v.Elem())
	}
}
