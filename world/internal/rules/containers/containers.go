// Package containers is the places other than its bag where a character keeps items.
package containers

import (
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/items"
)

// Rules is the containers of one zone.
type Rules struct{ z *rules.Zone }

// New adds containers to a zone.
func New(z *rules.Zone, _ *items.Rules) *Rules { return &Rules{z: z} }
