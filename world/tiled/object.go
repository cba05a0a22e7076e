package tiled

import (
	"cmp"
	"slices"
	"strings"
)

// Property is a custom property, with its value as the file spells it.
type Property struct{ Name, Value string }

// Properties is the custom properties of a map, tile or object.
type Properties []Property

// Get returns the value of the first property with this name, in any case.
func (p Properties) Get(name string) (value string, ok bool) {
	for _, property := range p {
		if name != "" && strings.EqualFold(property.Name, name) {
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

func propertiesOf(e *element) (properties Properties) {
	for list := range e.all("properties") {
		for p := range list.all("property") {
			value := cmp.Or(p.text("value"), strings.TrimSpace(string(p.content)))
			properties = append(properties, Property{p.text("name"), value})
		}
	}
	return properties
}

// Object is a shape on an object layer, with its template applied.
type Object struct {
	ID, Name, Class string
	Line            int
	Properties      Properties
	Shape           Shape
}

func (r *Reader) appendObjects(objects []Object, layer *element, offset Point) ([]Object, error) {
	for e := range layer.all("object") {
		e, err := r.applyTemplate(e)
		if err != nil {
			return nil, err
		}
		shape, err := shapeOf(e, offset)
		if err != nil {
			return nil, err
		}
		objects = append(objects, Object{
			ID:         e.text("id"),
			Name:       e.text("name"),
			Class:      cmp.Or(e.text("class"), e.text("type")),
			Line:       e.line,
			Properties: propertiesOf(e),
			Shape:      shape,
		})
	}
	return objects, nil
}

// applyTemplate puts the template's attributes and children after the object's
// own, which are therefore found first.
func (r *Reader) applyTemplate(object *element) (*element, error) {
	if object.text("template") == "" {
		return object, nil
	}
	template, err := r.follow(object, "template", "template")
	if err != nil {
		return nil, err
	}
	merged := *object
	if base := template.first("object"); base != nil {
		merged.attributes = slices.Concat(object.attributes, base.attributes)
		merged.children = slices.Concat(object.children, base.children)
	}
	return &merged, nil
}
