// Package script runs a world's Lua within bounds. It knows the language and the names
// of the API, and nothing of the rules: a zone supplies the functions, and raises the
// events.
//
// A [Program] is compiled once and shared. A [VM] belongs to one zone, and a [Task] to one bot. All that passes
// between it and Go is a copy, its limits count work and never time, and nothing in it
// depends on the clock, on an address or on the order of a Go map.
package script

// Event is something that scripts can handle.
type Event uint8

// The events. game.lua says what each one carries.
const (
	Start Event = iota
	Enter
	Leave
	Region
	Timer
	Command
	Message
	Think
	Blow
	Damage
	Kill
	Use
	Talk
	Choice
	Quest
	BeforeDeath
	CorpseCreated
	BeforeCorpseRemoval
	BeforeResurrection
	AfterResurrection
	Cast
	eventCount
)

var events = [eventCount]struct{ name, subject string }{
	Start: {"start", ""}, Enter: {"enter", ""}, Leave: {"leave", ""}, Region: {"region", "region"},
	Timer: {"timer", "name"}, Command: {"command", "name"}, Message: {"message", "name"},
	Think: {"think", "mob"}, Blow: {"blow", ""}, Damage: {"damage", "mob"}, Kill: {"kill", "mob"},
	Use: {"use", "item"}, Talk: {"talk", "npc"}, Choice: {"choice", "name"}, Quest: {"quest", "quest"},
	BeforeDeath: {"before_death", ""}, CorpseCreated: {"corpse_created", ""},
	BeforeCorpseRemoval: {"before_corpse_removal", ""},
	BeforeResurrection:  {"before_resurrection", ""}, AfterResurrection: {"after_resurrection", ""},
	Cast: {"cast", "skill"},
}

// String returns the name that scripts know e by.
func (e Event) String() string { return events[e].name }

// Subject returns what a handler of e can be narrowed to, such as "mob", or "".
func (e Event) Subject() string { return events[e].subject }

// Handler is a function that a script has given to game.on.
type Handler struct {
	Event Event
	// Subject is empty if it handles all.
	Subject string
	File    string
	Line    int
	index   int
}
