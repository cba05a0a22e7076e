package world

// Phase is a part of a step.
type Phase uint8

// The phases, in order.
const (
	Moving Phase = iota
	Inputs
	Timing
	Searching
	Viewing
	// Phases is their number.
	Phases
)

// String returns the phase as metrics name it.
func (p Phase) String() string { return [...]string{"move", "input", "timers", "search", "views"}[p] }

func (w *Zone) ended(p Phase) {
	if w.phaseEnded != nil {
		w.phaseEnded(p)
	}
}
