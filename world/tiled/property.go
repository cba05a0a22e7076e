package tiled

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/internal/fold"
)

// Property is a custom property, with its value as the file spells it. A member of
// a class is named "property.member", and an item of a list "property.1" and so on.
type Property struct{ Name, Value string }

// Properties is the custom properties of a map, tile or object.
type Properties []Property

// Get returns the value of the first property with this name, in any case.
func (p Properties) Get(name string) (value string, ok bool) {
	for _, property := range p {
		if name != "" && fold.Equal(property.Name, name) {
			return property.Value, true
		}
	}
	return "", false
}

// Has reports whether the property is present, and is not an unticked box.
func (p Properties) Has(name string) bool {
	value, ok := p.Get(name)
	return ok && !strings.EqualFold(value, "false")
}

func propertiesOf(e *element) Properties { return Properties(nil).withMembers("", e) }

func (p Properties) withMembers(prefix string, e *element) Properties {
	for list := range e.all("properties") {
		for member := range list.all("property") {
			p = p.with(prefix+member.text("name"), member)
		}
	}
	return p
}

func (p Properties) with(name string, e *element) Properties {
	p = append(p, Property{name, cmp.Or(e.text("value"), strings.TrimSpace(string(e.content)))})
	n := 0
	for item := range e.all("item") {
		n++
		p = p.with(name+"."+strconv.Itoa(n), item)
	}
	return p.withMembers(name+".", e)
}
