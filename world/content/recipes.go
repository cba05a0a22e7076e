package content

// Recipe is a way to make items of others.
type Recipe struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
}
