package admin

import "fmt"

// These answers say what a command has done. Chat and the command line print the same words.

// DescribeAction returns what puts into words the answer to a command such as "Moved" or "Revived".
func DescribeAction(done string) func(Character) string {
	return func(c Character) string { return done + " " + c.String() }
}

// Given answers a request to give.
type Given struct {
	Character
	Item  string `json:"item"`
	Count int64  `json:"count"`
	// Waiting is set if the gift is saved, but was not yet in the bag at the time of the answer.
	Waiting bool `json:"waiting,omitempty"`
}

func (g Given) String() string {
	text := fmt.Sprintf("Gave %d %s to %s", g.Count, g.Item, g.Name)
	if g.Waiting {
		text += ", who gets it when online with room for it"
	}
	return text + "."
}

// Spawned answers a request to spawn.
type Spawned struct {
	Character
	Mob   string `json:"mob"`
	Count int64  `json:"count"`
}

func (s Spawned) String() string {
	return fmt.Sprintf("Spawned %d %s beside %s, at %s %d %d in shard %d.",
		s.Count, s.Mob, s.Name, s.Map, s.X, s.Y, s.Shard)
}

// Killed answers a request to kill a character or, if Mob is set, the one that it had selected.
type Killed struct {
	Character
	Mob string `json:"mob,omitempty"`
}

func (k Killed) String() string {
	if k.Mob != "" {
		return fmt.Sprintf("Killed the %s that %s had selected.", k.Mob, k.Name)
	}
	return "Killed " + k.Character.String()
}

// Kicked answers a request to kick.
type Kicked struct {
	Name string `json:"name"`
}

func (k Kicked) String() string {
	return fmt.Sprintf("Kicked %s, who may log in again at once.", k.Name)
}

// Describe says what has been announced.
func (a Announcement) Describe() string { return "Announced to everyone: " + a.Text }
