package content

// Container is a place other than its bag where each character keeps items.
type Container struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind  string
	Name  string `toml:"name"`
	Slots int    `toml:"slots" range:"1,64"`
	// Gold lets it hold gold too.
	Gold bool `toml:"gold"`
	// It opens at these kinds of NPC and of object, or is open Everywhere. A script can open any.
	NPCs       []string `toml:"npcs"`
	Objects    []string `toml:"objects"`
	Everywhere bool     `toml:"everywhere"`
}

// SetDefaults makes a container that only scripts open.
func (c *Container) SetDefaults() { *c = Container{Slots: 48, Gold: true} }
