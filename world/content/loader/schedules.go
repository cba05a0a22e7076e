package loader

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world/content"
)

// maxSchedules is how many a world may have.
const maxSchedules = 100

func (r kindReader) readSchedules() {
	all := r.manifest.Schedule
	if len(all) > maxSchedules {
		r.report.add(Error, r.manifest.at("schedule"), "there are %d schedules, and may be %d", len(all), maxSchedules)
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		s, at := all[name], r.manifest.at("schedule", name)
		s.Name = content.Key(name)
		switch _, key, err := s.Calendar(); {
		case s.Name == "" || len(s.Name) > maxKindSize:
			r.report.add(Error, at, "the name of a schedule has 1 to %d bytes", maxKindSize)
		case slices.Contains(r.names.kinds["schedule"], s.Name):
			r.report.add(Error, at, "the schedule %q is already defined", name)
		case err != nil && key != "":
			r.report.add(Error, r.manifest.at("schedule", name, key), "%v", err)
		case err != nil && !r.report.failedIn(manifestFile): // or its time may be one that could not be read
			r.report.add(Error, at, "%v", err)
		}
		r.names.add("schedule", s.Name)
		r.world.Schedules = append(r.world.Schedules, s)
	}
}

func (r *Report) failedIn(file string) bool {
	return slices.ContainsFunc(r.Filter(Error), func(p Problem) bool { return p.File == file })
}
