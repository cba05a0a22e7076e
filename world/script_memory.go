package world

import (
	"slices"

	"github.com/tickhold/tickhold/world/internal/script"
)

// boundScriptMemory follows the call of a handler. If the scripts keep too much, their VM starts again as at a reload.
func (z *Zone) boundScriptMemory(called script.Handler) {
	if called.Event == script.Start { // or a start that keeps too much would never end
		return
	}
	s := &z.scripts
	fault := s.vm.RestartIfFull()
	if fault == nil {
		return
	}
	z.logFault(*fault)
	waiting := len(s.news)
	z.notifyStart(true)
	// The events that wait may need what "start" sets up.
	s.news = slices.Concat(s.news[:s.told], s.news[waiting:], s.news[s.told:waiting])
}
