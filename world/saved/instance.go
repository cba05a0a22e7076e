package saved

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/world/content"
)

// InstanceID names one instance in the whole realm, for good.
type InstanceID string

// NewInstanceID returns the id of the instance with a serial number, among those that a shard has made. No two
// shards of a realm ever have one id, on any node or after any restart.
func NewInstanceID(shard int64, serial uint64) InstanceID {
	return InstanceID(fmt.Sprintf("%d-%d-%d", shard>>32, uint32(shard), serial))
}

// Instance is what sets one item apart from others of its kind. It is never changed in place, so two pointers to
// one are equal only while nothing about it has changed.
type Instance struct {
	ID InstanceID `json:"id"`
	// Name, if set, takes the place of its kind's. Maker is a character's name.
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Maker       string `json:"maker,omitempty"`
	// Quality is a word such as "Fine", and Factor what that multiplies its worth by. A Factor of 0 means 1.
	Quality string  `json:"quality,omitempty"`
	Factor  float64 `json:"factor,omitempty"`
	// Rolls is added to stats while it is worn.
	Rolls map[string]float64 `json:"rolls,omitempty"`
	// Wear is the durability that it has lost.
	Wear  int  `json:"wear,omitempty"`
	Bound bool `json:"bound,omitempty"`
	// Data is JSON that scripts keep on it.
	Data string `json:"data,omitempty"`
}

// Each of these methods takes nil for an item that is no instance.

// Identity returns the id, or "".
func (i *Instance) Identity() InstanceID {
	if i == nil {
		return ""
	}
	return i.ID
}

// Worth returns what its quality multiplies its kind's stats, healing and price by.
func (i *Instance) Worth() float64 {
	if i == nil {
		return 1
	}
	return cmp.Or(i.Factor, 1)
}

// Durability returns how much it has left.
func (i *Instance) Durability(kind *content.Item) int {
	if i == nil {
		return kind.Durability
	}
	return max(kind.Durability-i.Wear, 0)
}

// Broken reports whether it is of a kind that wears, and has no durability left.
func (i *Instance) Broken(kind *content.Item) bool {
	return kind.Durability > 0 && i.Durability(kind) == 0
}

// Title returns what players call it, such as "Fine Iron Sword".
func (i *Instance) Title(kind *content.Item) string {
	if i == nil {
		return kind.Name
	}
	return cmp.Or(i.Name, strings.TrimSpace(i.Quality+" "+kind.Name))
}

// renamed returns the instance with the names that its stats have in w.
func (i *Instance) renamed(w *content.World, edition int) *Instance {
	if i == nil || len(i.Rolls) == 0 || edition == w.Edition() {
		return i
	}
	renamed := *i
	renamed.Rolls = content.Modifiers{Plus: i.Rolls}.Renamed(w, edition).Plus
	return &renamed
}
