// Package clock has the time of a realm. It reads no clock itself: every step is told the time.
package clock

import "time"

// Time is realm time, in milliseconds since 1970. While a realm runs, it follows
// no change of the machine's clock.
type Time int64

// Never is later than any other time.
const Never Time = 1<<63 - 1

// Add returns the time d after t.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Sub returns how long after u it is at t.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t-u) * time.Millisecond }

// Rate is a number of beats a second, up to 1,000. Beats are counted from time
// 0, so all that share a rate are in phase.
type Rate int

// Beat returns the number of the last beat at or before t.
func (r Rate) Beat(t Time) int64 { return int64(t) * int64(r) / 1000 }

// Time returns when a beat falls.
func (r Rate) Time(beat int64) Time { return Time((beat*1000 + int64(r) - 1) / int64(r)) }
