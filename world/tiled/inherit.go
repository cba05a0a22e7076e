package tiled

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/internal/fold"
)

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
