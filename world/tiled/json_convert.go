package tiled

import (
	"cmp"
	"strings"
)

// jsonConverter turns the values of a JSON file into TMX elements. Its value is the file's name.
type jsonConverter string

func (t jsonConverter) bare(name string, v *value, attributes ...attribute) *element {
	return &element{file: string(t), line: v.line, name: name, attributes: attributes}
}

func (e *element) add(children ...*element) *element {
	e.children = append(e.children, children...)
	return e
}

func (t jsonConverter) element(name string, v *value) *element {
	e := t.bare(name, v)
	for _, m := range v.members {
		if name == "objecttypes" { // the one kind of file that is a list
			e.add(t.element("objecttype", m))
			continue
		}
		switch key := strings.ToLower(m.key); key {
		case "layers":
			for _, layer := range m.members {
				e.add(t.layer(layer))
			}
		case "tilesets", "objects", "tiles", "propertytypes", "maps", "patterns":
			for _, item := range m.members {
				e.add(t.element(strings.TrimSuffix(key, "s"), item))
				if item.key != "" { // before Tiled 1.2, tiles were listed by id
					last := e.children[len(e.children)-1]
					last.attributes = append(last.attributes, attribute{"id", item.key})
				}
			}
		case "tileproperties": // and their properties apart from them
			for _, tile := range m.members {
				e.add(t.bare("tile", tile, attribute{"id", tile.key}).add(t.properties(tile)))
			}
		case "animation":
			animation := t.bare(key, m)
			for _, frame := range m.members {
				animation.add(t.element("frame", frame))
			}
			e.add(animation)
		case "tileset", "object", "objectgroup", "tileoffset":
			e.add(t.element(key, m))
		case "properties", "members":
			e.add(t.properties(m))
		case "useas":
			var kinds []string
			for _, kind := range m.members {
				kinds = append(kinds, kind.text)
			}
			e.attributes = append(e.attributes, attribute{key, strings.Join(kinds, " ")})
		case "image":
			e.add(t.bare(key, m, attribute{"source", m.text}, attribute{"trans", v.get("transparentcolor").text},
				attribute{"width", v.get("imagewidth").text}, attribute{"height", v.get("imageheight").text}))
		case "polygon", "polyline":
			var points []string
			for _, p := range m.members {
				points = append(points, strings.TrimSpace(p.get("x").text)+","+strings.TrimSpace(p.get("y").text))
			}
			e.add(t.bare(key, m, attribute{"points", strings.Join(points, " ")}))
		case "ellipse", "capsule", "point":
			if strings.EqualFold(strings.TrimSpace(m.text), "true") {
				e.add(t.bare(key, m))
			}
		case "data":
		default:
			e.attributes = append(e.attributes, attribute{key, m.text})
		}
	}
	return e
}

func (t jsonConverter) layer(v *value) *element {
	e := t.element("", v)
	e.name = e.word("type")
	if e.name != "tilelayer" {
		return e
	}
	e.name = "layer"
	tiles := func(into *element, from *value) *element {
		into.line, into.content = cmp.Or(from.get("data").line, from.line), []byte(from.get("data").text)
		return into
	}
	data := tiles(t.bare("data", v, attribute{"encoding", cmp.Or(e.text("encoding"), "csv")},
		attribute{"compression", e.text("compression")}), v)
	for _, chunk := range v.get("chunks").members {
		data.add(tiles(t.element("chunk", chunk), chunk))
	}
	return e.add(data)
}

// properties takes a list of names and values, or an object, as a class is and as
// all properties were before Tiled 1.2.
func (t jsonConverter) properties(v *value) *element {
	list := t.bare("properties", v)
	for _, m := range v.members {
		if v.kind == '[' {
			list.add(t.typedProperty("property", m))
		} else {
			list.add(t.property("property", m.key, m))
		}
	}
	return list
}

// typedProperty takes an object with a name, a value and the custom type of that, if it has one.
func (t jsonConverter) typedProperty(kind string, v *value) *element {
	e := t.property(kind, v.get("name").text, v.get("value"))
	e.attributes = append(e.attributes, attribute{"propertytype", v.get("propertytype").text},
		attribute{"type", v.get("type").text})
	return e
}

func (t jsonConverter) property(kind, name string, v *value) *element {
	e := t.bare(kind, v, attribute{"name", name}, attribute{"value", v.text})
	if v.kind == '{' {
		return e.add(t.properties(v))
	}
	for _, item := range v.members {
		e.add(t.typedProperty("item", item))
	}
	return e
}
