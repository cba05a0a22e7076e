package tiled

import (
	"strings"

	"github.com/tickhold/tickhold/world/internal/fold"
)

// Property is a custom property, with its value as the file spells it. A member of
// a class is named "property.member", and an item of a list "property.1" and so on.
type Property struct {
	Name, Value string
	// Default is true if the value comes from a class of the project.
	Default bool
	// Reference is true if it is of the type "object". Its value is then an id, or 0 for none.
	Reference bool
}

// Properties is the custom properties of a map, tile or object. Each name occurs once.
type Properties []Property

// Get returns the value of the property with this name, in any case.
func (p Properties) Get(name string) (value string, ok bool) {
	for _, property := range p {
		if name != "" && fold.Equal(property.Name, name) {
			return property.Value, true
		}
	}
	return "", false
}

// Has reports whether the property is present, and is not an unticked box. Every thing of a class has
// all of its members, so a default that is empty or 0 does not count either.
func (p Properties) Has(name string) bool {
	for _, property := range p {
		if name != "" && fold.Equal(property.Name, name) {
			blank := property.Default && (property.Value == "" || property.Value == "0")
			return !blank && !strings.EqualFold(property.Value, "false")
		}
	}
	return false
}
