package content_test

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
)

// These zones move their clocks in the night, at midnight, by half an hour, and not at all.
func TestADailyScheduleHasOneTimeForEachDayOfAYear(t *testing.T) {
	for _, zone := range []string{"Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe", ""} {
		for _, at := range []string{"00:00", "01:30", "02:15", "23:30"} {
			calendar, _, err := content.Schedule{At: at, TimeZone: zone}.Calendar()
			if err != nil {
				t.Fatal(err)
			}
			first := calendar.Next(clock.Time(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli()))
			last := first
			for range 365 {
				next := calendar.Next(last)
				if gap := next.Sub(last); gap < 23*time.Hour || gap > 25*time.Hour || calendar.Next(next-1) != next {
					t.Fatalf("%s in %s comes %v after %v", at, zone, gap, time.UnixMilli(int64(last)).UTC())
				}
				last = next
			}
			latest, missed := calendar.CatchUp(first, last+1)
			if last.Sub(first) != 365*24*time.Hour || latest != last || missed != 365 {
				t.Errorf("%s in %s: 365 times take %v, and a catch-up misses %d", at, zone, last.Sub(first), missed)
			}
		}
	}
}
