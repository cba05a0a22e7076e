package web

import "sync/atomic"

// latest keeps a value for as long as it is asked for by the same key, such as the world in force.
type latest[Key comparable, Value any] struct {
	build func(Key) Value
	kept  atomic.Pointer[keyed[Key, Value]]
}

type keyed[Key comparable, Value any] struct {
	key   Key
	value Value
}

// get builds the value again if the key has changed. Two requests that come at once may both do so.
func (l *latest[Key, Value]) get(key Key) Value {
	kept := l.kept.Load()
	if kept == nil || kept.key != key {
		kept = &keyed[Key, Value]{key, l.build(key)}
		l.kept.Store(kept)
	}
	return kept.value
}
