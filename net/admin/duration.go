package admin

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// timeUnits has the longest first. Each unit's first spelling is its name.
var timeUnits = []struct {
	length    time.Duration
	spellings []string
}{
	{365 * day, []string{"year", "years", "y"}},
	{7 * day, []string{"week", "weeks", "w"}},
	{day, []string{"day", "days", "d"}},
	{time.Hour, []string{"hour", "hours", "h", "hr", "hrs"}},
	{time.Minute, []string{"minute", "minutes", "m", "min", "mins"}},
	{time.Second, []string{"second", "seconds", "s", "sec", "secs"}},
}

var durationPart = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([a-zA-Z]+) ?`)

// ParseDuration reads a length of time as people write it: "90s", "1h30m", "7d", "2 weeks".
func ParseDuration(text string) (time.Duration, error) {
	if d, err := time.ParseDuration(text); err == nil {
		return d, nil
	}
	var total float64
	for rest, first := strings.TrimSpace(text), true; first || rest != ""; first = false {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil || unitLength(part[2]) == 0 {
			return 0, fmt.Errorf("%q is not a length of time such as 30s, 10m, 2h, 7d or 2w", text)
		}
		number, _ := strconv.ParseFloat(part[1], 64) // one that is too large is infinite
		total, rest = total+number*float64(unitLength(part[2])), rest[len(part[0]):]
	}
	if total >= math.MaxInt64 {
		return 0, fmt.Errorf("%q is too long", text)
	}
	return time.Duration(total), nil
}

// unitLength returns 0 for what is not a unit. So it does for "M", which may be meant for months.
func unitLength(spelling string) time.Duration {
	for _, unit := range timeUnits {
		if spelling != "M" && slices.Contains(unit.spellings, strings.ToLower(spelling)) {
			return unit.length
		}
	}
	return 0
}

// spellDuration returns a length such as "7 days" or "1 hour 30 minutes", rounded up to a second.
func spellDuration(d time.Duration) string {
	var parts []string
	seconds := int64(math.Ceil(d.Seconds()))
	for _, unit := range timeUnits {
		size := int64(unit.length / time.Second)
		if n := seconds / size; n > 0 && unit.length <= day {
			parts = append(parts, fmt.Sprint(n, " ", unit.spellings[min(n-1, 1)]))
			seconds %= size
		}
	}
	return strings.Join(parts, " ")
}
