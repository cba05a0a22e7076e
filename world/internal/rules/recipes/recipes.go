// Package recipes is crafting.
package recipes

import (
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
)

// Rules is the recipes of one zone.
type Rules struct{ z *rules.Zone }

// New adds recipes to a zone.
func New(z *rules.Zone, _ *stats.Rules, _ *items.Rules, _ *activity.Rules) *Rules {
	return &Rules{z: z}
}
