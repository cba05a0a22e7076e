// Package undo is the log that lets a zone take back a transaction.
//
// Outside a transaction nothing is logged, so steering and attacking pay one test for it and allocate nothing.
package undo

import "slices"

// Log has a step that undoes each change of the open transactions. The zero value is ready to use.
type Log struct {
	steps []func()
	stamp Stamp
	// since has, for each open transaction, the first stamp of the things that it need not log again.
	since []Stamp
}

// Mark is where in the log a transaction began.
type Mark int

// Stamp tells when something was last logged.
type Stamp uint64

// Open reports whether there is a transaction.
func (l *Log) Open() bool { return len(l.since) > 0 }

// Begin starts a transaction, which may be within another.
func (l *Log) Begin() Mark {
	l.stamp++
	l.since = append(l.since, l.stamp)
	return Mark(len(l.steps))
}

// Commit ends the innermost transaction. The one around it can still take its changes back.
func (l *Log) Commit() {
	l.since = l.since[:len(l.since)-1]
	if !l.Open() {
		clear(l.steps)
		l.steps = l.steps[:0]
	}
}

// Rollback ends the innermost transaction, and undoes its changes, the last first.
func (l *Log) Rollback(to Mark) {
	open := l.since
	l.since = nil // so that undoing is not logged
	for _, step := range slices.Backward(l.steps[to:]) {
		step()
	}
	clear(l.steps[to:])
	l.steps, l.since = l.steps[:to], open
	l.stamp++
	for i := range l.since { // some things have a stamp, and have just lost their step
		l.since[i] = l.stamp
	}
	l.Commit()
}

// Add logs a step. Call it only if [Log.Open], as making the function allocates.
func (l *Log) Add(step func()) { l.steps = append(l.steps, step) }

// Needs reports whether the thing that carries a stamp has yet to be logged, and stamps it.
func (l *Log) Needs(stamp *Stamp) bool {
	if !l.Open() || *stamp >= l.since[len(l.since)-1] {
		return false
	}
	*stamp = l.stamp
	return true
}

// Save logs the present value of a variable, if there is a transaction. The copy is shallow.
func Save[T any](l *Log, variable *T) {
	if l.Open() {
		save(l, variable)
	}
}

func save[T any](l *Log, variable *T) {
	was := *variable
	l.Add(func() { *variable = was })
}

// Append adds an item to a list, so that a rollback takes it off again.
func Append[T any](l *Log, list *[]T, item T) {
	Save(l, list)
	*list = append(*list, item)
}

// Put sets a key of a map, or with the zero value deletes it, so that a rollback restores it.
func Put[K, V comparable](l *Log, m map[K]V, key K, value V) {
	if l.Open() {
		was := m[key]
		l.Add(func() { Put(l, m, key, was) })
	}
	var zero V
	if value == zero {
		delete(m, key)
	} else {
		m[key] = value
	}
}
