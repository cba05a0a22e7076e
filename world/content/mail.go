package content

import "time"

// Hosts is where the mailbox or the market opens: at these kinds of NPC and of object, or Everywhere.
type Hosts struct {
	NPCs       []string `toml:"npcs"`
	Objects    []string `toml:"objects"`
	Everywhere bool     `toml:"everywhere"`
}

// Exist reports whether it opens anywhere.
func (h *Hosts) Exist() bool { return h.Everywhere || len(h.NPCs)+len(h.Objects) > 0 }

// Mail is the table [mail] of world.toml.
type Mail struct {
	Hosts
	Expires time.Duration `toml:"expires" range:"1s,8760h"`
	// Letters is how many a mailbox takes from characters.
	Letters int `toml:"letters" range:"1,500"`
}

// Market is the table [market] of world.toml.
type Market struct {
	Hosts
	Expires time.Duration `toml:"expires" range:"1s,8760h"`
	// Listings is how many a character may have.
	Listings int `toml:"listings" range:"1,200"`
	// Fee is the share of a price that the seller does not get.
	Fee float64 `toml:"fee" range:"0,0.9"`
}
