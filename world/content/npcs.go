package content

import (
	"time"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// TalkReach is how near, in cells, a character must be to an NPC. Walls do not count, so
// that one can stand behind a counter.
const TalkReach = 3

// These keep a dialogue within a frame. Sizes are in bytes.
const (
	MaxSpeech  = 2000
	MaxLine    = 200
	MaxChoices = 12
)

// NPC is a kind of character that keeps to its posts, and talks.
type NPC struct {
	Formerly
	// Page is its greeting.
	Page
	// Kind is the [Key] of its table.
	Kind  string
	Name  string          `toml:"name"`
	Look  string          `toml:"look"`
	Pages map[string]Page `toml:"pages"`
	Sells []Ware          `toml:"sells"`
	Buys  []Ware          `toml:"buys"`
	// Speed is in cells a second. Pause is how long it stands between two walks.
	Speed float64       `toml:"speed" range:"0.1,32"`
	Pause time.Duration `toml:"pause" range:"0s,24h"`
	// These two are for the posts that do not say. Patrol names a line of the post's map.
	Wander int    `toml:"wander" range:"0,32"`
	Patrol string `toml:"patrol"`
}

// MaxWander is the most cells that an NPC strolls from its post.
const MaxWander = 32

// SetDefaults makes an NPC that stands still.
func (n *NPC) SetDefaults() { *n = NPC{Speed: 2, Pause: 3 * time.Second} }

// Page is what an NPC says, and what may be answered.
type Page struct {
	Says    string   `toml:"says"`
	Choices []Choice `toml:"choices"`
}

// Choice is an answer. It leads to a Page, or raises an Event for scripts, or with neither
// ends the conversation.
type Choice struct {
	Text  string `toml:"text,required"`
	Page  string `toml:"page"`
	Event string `toml:"event"`
	// After, if set, is a quest that must be finished for the choice to be offered.
	After string `toml:"after"`
}

// Ware is an item, and the gold that one of it costs.
type Ware struct {
	Item  string `toml:"item,required"`
	Price int    `toml:"price,required" range:"1,1000000000"`
}

// Post is where an NPC stands.
type Post struct {
	NPC  *NPC
	Cell nav.Cell
	// Line is where the map's file has it.
	Line       int
	Properties tiled.Properties
	// Wander is how many cells from here it strolls. Patrol, if it has one, is the cells that it visits in turn.
	Wander int
	Patrol []nav.Cell
}
