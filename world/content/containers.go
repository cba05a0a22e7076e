package content

// Container is a place other than its bag where each character keeps items.
type Container struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
}
