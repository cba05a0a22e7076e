package content

// Object is a kind of thing that stands on a map and may be used.
type Object struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
	Look string `toml:"look"`
}
