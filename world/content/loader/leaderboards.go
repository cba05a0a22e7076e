package loader

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// maxLeaderboards is how many a world may have.
const maxLeaderboards = 100

// readLeaderboards needs the schedules.
func (r kindReader) readLeaderboards() {
	all := r.manifest.Leaderboard
	if len(all) > maxLeaderboards {
		r.report.add(Error, r.manifest.at("leaderboard"), "there are %d leaderboards, and may be %d",
			len(all), maxLeaderboards)
	}
	taken := map[string]bool{}
	for _, typed := range slices.Sorted(maps.Keys(all)) {
		b, at := all[typed], r.manifest.at("leaderboard", typed)
		b.Kind, b.Name = content.Key(typed), cmp.Or(b.Name, typed)
		b.Better, b.Keep = cmp.Or(b.Better, "higher"), cmp.Or(b.Keep, "best")
		switch {
		case b.Kind == "" || len(b.Kind) > maxKindSize || len(b.Name) > maxKindSize:
			r.report.add(Error, at, "the kind and the name of a leaderboard have 1 to %d bytes each", maxKindSize)
		case taken[b.Kind]:
			r.report.add(Error, at, "the leaderboard %q is already defined, or another lists it in \"was\"", typed)
		}
		taken[b.Kind] = true
		for i, old := range b.Was {
			b.Was[i] = content.Key(old)
			if taken[b.Was[i]] {
				r.report.add(Error, r.manifest.at("leaderboard", typed, "was"),
					"%q already names a leaderboard, now or formerly; take it out of \"was\"", old)
			}
			taken[b.Was[i]] = true
		}
		if b.Reset != "" {
			r.names.checkReference("schedule", &b.Reset, r.manifest.at("leaderboard", typed, "reset"))
		}
		r.names.add("leaderboard", b.Kind)
		r.world.Leaderboards = append(r.world.Leaderboards, b)
	}
}
