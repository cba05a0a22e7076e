// Package rules is what each feature of the game is given. The features are the packages below it.
//
// A feature has a function New that declares its commands, orders and timers, and subscribes to the events that
// it needs. It keeps its state for each entity in a component. It calls only the features that New is given, and
// learns of all others through events.
package rules

import (
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/space"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// Zone is the layers of one zone that lie below the rules.
type Zone struct {
	*zone.State
	Views    *view.Views
	Handlers *dispatch.Dispatcher
	Commands *command.Router
	Movement *space.Movement
}
