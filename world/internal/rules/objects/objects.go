// Package objects is the things on a map that may be used.
package objects

import (
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
)

// Rules is the objects of one zone.
type Rules struct{ z *rules.Zone }

// New adds objects to a zone.
func New(z *rules.Zone, _ *stats.Rules, _ *items.Rules, _ *activity.Rules) *Rules {
	return &Rules{z: z}
}
