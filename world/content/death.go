package content

import (
	"time"
)

// Death is a world's rules for dying and coming back.
type Death struct {
	// Style is "ghost", with corpses and corpse runs, or "restart", with neither.
	Style string `toml:"style" oneof:"ghost,restart"`
	// ReleaseAfter is how long the dead may lie.
	ReleaseAfter time.Duration `toml:"release_after" range:"0s,24h"`
	GhostSpeed   float64       `toml:"ghost_speed" range:"1,32"`
	// Radius is how near, in cells, a ghost must be to its corpse or a graveyard.
	Radius float64 `toml:"radius" range:"1,64"`
	// HealerPenalty is the share of a level's experience that a healer takes.
	HealerPenalty float64 `toml:"healer_penalty" range:"0,1"`
	// RepeatWaits is the wait after a second death, a third and so on, each of
	// which came within RepeatWindow of the end of the last wait.
	RepeatWaits  []time.Duration `toml:"repeat_waits" range:"0s,24h"`
	RepeatWindow time.Duration   `toml:"repeat_window" range:"0s,24h"`
	// RestartHere and RestartInTown are the waits of the restart style.
	RestartHere   time.Duration `toml:"restart_here" range:"0s,24h"`
	RestartInTown time.Duration `toml:"restart_in_town" range:"0s,24h"`
}

// Restarts reports whether the style is "restart".
func (d *Death) Restarts() bool { return d.Style == "restart" }

// Wait returns the wait after a death that follows so many others in a row.
func (d *Death) Wait(repeats int) time.Duration {
	if n := min(repeats, len(d.RepeatWaits)); n > 0 {
		return d.RepeatWaits[n-1]
	}
	return 0
}
