package tiled

import (
	"cmp"
	"slices"
	"strconv"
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

// maxDefaults bounds the defaults that one thing gets. Classes that hold classes multiply them.
const maxDefaults = 4096

// propertyMerger gathers a thing's properties, from the nearest source to the farthest.
type propertyMerger struct {
	merged Properties
	seen   map[string]bool
	// nested is the properties whose value is a class, in the order in which they were found.
	nested []nestedClass
	// within is the classes whose defaults are being added, from the outermost.
	within []*element
	// defaults counts the members of classes that have been visited.
	defaults int
}

type nestedClass struct {
	prefix, class string
	within        []*element
}

// propertiesOf returns the properties of the sources, of which the first has precedence, and then the
// defaults of a class, which may be nil.
func (r *Reader) propertiesOf(class *element, sources ...*element) (Properties, error) {
	m := propertyMerger{seen: map[string]bool{}}
	for _, e := range sources {
		m.addMembers("", e)
	}
	m.addDefaults("", class, nil)
	for i := 0; i < len(m.nested); i++ { // the list grows meanwhile
		m.addDefaults(m.nested[i].prefix, r.classes.find(m.nested[i].class), m.nested[i].within)
		if m.defaults > maxDefaults {
			return nil, sources[0].errorf("its classes have more than %d members between them; nest fewer", maxDefaults)
		}
	}
	return m.merged, nil
}

func (m *propertyMerger) addDefaults(prefix string, class *element, outer []*element) {
	if class != nil && !slices.Contains(outer, class) {
		m.within = append(slices.Clip(outer), class)
		m.addMembers(prefix, class)
	}
}

func (m *propertyMerger) addMembers(prefix string, e *element) {
	for list := range e.all("properties") {
		for member := range list.all("property") {
			m.add(prefix+member.text("name"), member)
		}
	}
}

// add merges a class member by member, and takes a list whole from the nearest source.
func (m *propertyMerger) add(name string, e *element) {
	if m.within != nil {
		m.defaults++
	}
	if key := fold.Key(name); !m.seen[key] {
		m.seen[key] = true
		value := cmp.Or(e.text("value"), strings.TrimSpace(string(e.content)))
		m.merged = append(m.merged, Property{
			Name: name, Value: value, Default: m.within != nil, Reference: e.word("type") == "object",
		})
		for i, item := range slices.Collect(e.all("item")) {
			m.add(name+"."+strconv.Itoa(i+1), item)
		}
	}
	if class := e.text("propertytype"); class != "" {
		m.nested = append(m.nested, nestedClass{name + ".", class, m.within})
	}
	m.addMembers(name+".", e)
}
