package loader_test

import (
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"
)

type tmxNode struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []tmxNode  `xml:",any"`
	Text       string     `xml:",chardata"`
}

// exportJSON returns a TMX map with CSV layers as Tiled would export it.
func exportJSON(t *testing.T, tmx string) string {
	t.Helper()
	var root tmxNode
	if err := xml.Unmarshal([]byte(tmx), &root); err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(root.fields())
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (n tmxNode) fields() map[string]any {
	fields := map[string]any{}
	for _, a := range n.Attributes {
		fields[a.Name.Local] = a.Value
		if json.Valid([]byte(a.Value)) {
			fields[a.Name.Local] = json.RawMessage(a.Value)
		}
	}
	add := func(key string, item any) {
		list, _ := fields[key].([]any)
		fields[key] = append(list, item)
	}
	for _, child := range n.Children {
		switch name, own := child.XMLName.Local, child.fields(); {
		case name == "tileoffset", name == "objectgroup" && n.XMLName.Local == "tile":
			fields[name] = own
		case name == "layer", name == "group", name == "objectgroup":
			own["type"] = strings.Replace(name, "layer", "tilelayer", 1)
			add("layers", own)
		case name == "data" && len(child.Children) > 0:
			fields["chunks"] = own["chunks"]
		case name == "data":
			fields["data"] = json.RawMessage("[" + child.Text + "]")
		case name == "chunk":
			own["data"] = json.RawMessage("[" + child.Text + "]")
			add("chunks", own)
		case name == "image":
			fields["image"], fields["imagewidth"], fields["imageheight"] = own["source"], own["width"], own["height"]
		case name == "polygon", name == "polyline":
			for pair := range strings.FieldsSeq(child.Attributes[0].Value) {
				x, y, _ := strings.Cut(pair, ",")
				add(name, map[string]json.Number{"x": json.Number(x), "y": json.Number(y)})
			}
		case name == "ellipse":
			fields[name] = true
		case name == "properties":
			fields[name] = own["propertys"]
		default:
			add(name+"s", own)
		}
	}
	return fields
}
