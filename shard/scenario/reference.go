package scenario

import "strings"

// Section is some steps that belong together.
type Section struct {
	Title   string
	Entries []Entry
}

// Entry is how a step is written, and what it does in Markdown.
type Entry struct{ Usage, Doc string }

// Reference returns every step that a scenario can have.
func Reference() (sections []Section) {
	traits, settings := Section{Title: "Keys of join"}, Section{Title: "Keys of reload, restart and crash"}
	operations := Section{"Verbs of admin", []Entry{
		{"admin announce " + announceUsage, "Tells everyone."},
		{"admin kick " + kickUsage, "Ends the character's session."},
	}}
	for _, a := range areas() {
		own := append(entries("", " ", a.steps), entries("WHO ", " ", a.actions)...)
		sections = append(sections, Section{a.title, own})
		operations.Entries = append(operations.Entries, entries("admin ", " NAME ", a.operations)...)
		traits.Entries = append(traits.Entries, entries("", "=", a.traits)...)
		settings.Entries = append(settings.Entries, entries("", "=", a.settings)...)
	}
	return append(sections, operations, traits, settings)
}

func entries[F any](before, between string, verbs []verb[F]) (all []Entry) {
	for _, v := range verbs {
		all = append(all, Entry{strings.TrimSpace(before + v.name + between + v.usage), v.doc})
	}
	return all
}
