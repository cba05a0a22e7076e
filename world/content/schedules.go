package content

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no database of time zones

	"github.com/tickhold/tickhold/world/clock"
)

// Schedule is a table [schedule.NAME] of world.toml. It has either Every or At.
type Schedule struct {
	Name string
	// Every is counted from the start of 1970 in UTC, so "1h" is on the hour.
	Every time.Duration `toml:"every" range:"1s,8760h" json:",omitempty"`
	// At is a time of day in TimeZone, on each day or only on the Day of the week.
	At       string `toml:"at" json:",omitempty"`
	Day      string `toml:"day" oneof:"monday,tuesday,wednesday,thursday,friday,saturday,sunday" json:",omitempty"`
	TimeZone string `toml:"time_zone" json:",omitempty"`
}

// Calendar is the times of a [Schedule].
type Calendar struct {
	every     clock.Time
	timeOfDay time.Time
	day       string
	zone      *time.Location
}

// Calendar returns the schedule's times. If it has a mistake, key is where.
func (s Schedule) Calendar() (c Calendar, key string, err error) {
	switch {
	case s.Every > 0 && s.At+s.Day+s.TimeZone != "":
		return c, "every", fmt.Errorf(
			`the schedule %q has "every", so it cannot have "at", "day" or "time_zone"`, s.Name)
	case s.Every > 0:
		return Calendar{every: clock.Time(s.Every.Milliseconds())}, "", nil
	case s.At == "":
		return c, "", fmt.Errorf(`the schedule %q needs a time, such as every = "1h" or at = "04:00"`, s.Name)
	}
	c.day = s.Day
	if c.timeOfDay, err = time.Parse("15:04", s.At); err != nil {
		return c, "at", fmt.Errorf(`%q is not a time of day; write it from "00:00" to "23:59"`, s.At)
	}
	// The machine's own zone could differ from node to node.
	if c.zone, err = time.LoadLocation(s.TimeZone); err != nil || s.TimeZone == "Local" {
		return c, "time_zone", fmt.Errorf(
			`%q is not a time zone; write one such as "Europe/Berlin" or "UTC"`, s.TimeZone)
	}
	return c, "", nil
}

// Next returns the first time after t. Each day has its time exactly once, also where the clocks skip or repeat it.
func (c Calendar) Next(t clock.Time) clock.Time {
	if c.every > 0 {
		return (t/c.every + 1) * c.every
	}
	year, month, today := time.UnixMilli(int64(t)).In(c.zone).Date()
	for day := today - 1; ; day++ {
		weekday := time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Weekday()
		at := clock.Time(time.Date(year, month, day, c.timeOfDay.Hour(), c.timeOfDay.Minute(), 0, 0, c.zone).UnixMilli())
		if at > t && (c.day == "" || strings.EqualFold(c.day, weekday.String())) {
			return at
		}
	}
}

// CatchUp returns the latest time up to now, given an earlier one that was due, and how many it passes over.
func (c Calendar) CatchUp(due, now clock.Time) (latest clock.Time, missed int64) {
	if c.every > 0 {
		return max(due, now/c.every*c.every), int64(now/c.every - due/c.every)
	}
	for next := c.Next(due); next <= now; next = c.Next(due) {
		due, missed = next, missed+1
	}
	return due, missed
}
