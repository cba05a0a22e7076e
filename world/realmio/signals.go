package realmio

// Signal is both the operation that sends a signal, and what the zones then hear.
type Signal struct {
	Name string
	// Data is JSON, or empty.
	Data string `json:",omitempty"`
	// It goes to the shards of Map, or to the one that has the character To, or with neither to all.
	Map string  `json:",omitempty"`
	To  Address `json:",omitzero"`
}

// Kind implements [Message].
func (Signal) Kind() string { return "signal" }
