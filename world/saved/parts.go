package saved

import "github.com/tickhold/tickhold/world/clock"

// Spell is a skill's cooldown or buff, and when that ends.
type Spell struct {
	Skill string     `json:"skill"`
	Until clock.Time `json:"until"`
}

// Shortcut is a slot of a quickbar. It has a kind of skill or of item, or neither.
type Shortcut struct {
	Skill string `json:"skill,omitempty"`
	Item  string `json:"item,omitempty"`
}

// Contact is a name on a character's list of friends, or of those whom it ignores. Nobody
// need have that name yet.
type Contact struct {
	Name    string `json:"name"`
	Ignored bool   `json:"ignored,omitempty"`
}

// Field is something that scripts keep on a character.
type Field struct {
	Name string
	// Value is JSON.
	Value string
}
