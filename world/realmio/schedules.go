package realmio

import "github.com/tickhold/tickhold/world/clock"

// ScheduleDue is the delivery by which a schedule fires.
type ScheduleDue struct {
	Name string
	// Due is the latest of its times that has come, and Missed counts the earlier ones at which it did not fire.
	Due    clock.Time
	Missed int64
}

// Kind implements [Message].
func (ScheduleDue) Kind() string { return "schedule" }
