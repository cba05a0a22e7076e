package content

import "slices"

// Leaderboard is a table [leaderboard.KIND] of world.toml.
type Leaderboard struct {
	Kind string
	Name string `toml:"name"`
	Formerly
	// Better says which of two scores ranks first, and Keep what a character's new score does to its old one.
	Better string `toml:"better" oneof:"higher,lower"`
	Keep   string `toml:"keep" oneof:"best,sum,latest"`
	// Shown lets clients read it.
	Shown bool `toml:"shown"`
	// Reset is the name of the [Schedule] that ends each season, if one does.
	Reset string `toml:"reset"`
	// Winners is how many of the first get an event of their own when a season ends.
	Winners int `toml:"winners" range:"0,100"`
}

// LowerIsBetter reports whether the lowest score ranks first.
func (b *Leaderboard) LowerIsBetter() bool { return b.Better == "lower" }

// Leaderboard returns the one of a kind, or nil.
func (w *World) Leaderboard(kind string) *Leaderboard {
	kind = Key(kind)
	for i := range w.Leaderboards {
		if w.Leaderboards[i].Kind == kind {
			return &w.Leaderboards[i]
		}
	}
	return nil
}

// LeaderboardKinds returns the kinds of all, in order.
func (w *World) LeaderboardKinds() (kinds []string) {
	for _, b := range w.Leaderboards {
		kinds = append(kinds, b.Kind)
	}
	return kinds
}

// CurrentLeaderboard returns the kind that a leaderboard has now, given one that it may have had before an edit.
func (w *World) CurrentLeaderboard(kind string) string {
	for _, b := range w.Leaderboards {
		if slices.Contains(b.Was, kind) {
			return b.Kind
		}
	}
	return kind
}
