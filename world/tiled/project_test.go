package tiled_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickhold/tickhold/world/tiled"
)

const project = `{"propertyTypes": [
	{"name": "Mood", "type": "enum", "values": ["calm"]},
	{"name": "Spot", "type": "class", "useAs": ["property"], "members": [
		{"name": "x", "value": 1}, {"name": "y", "value": 2}, {"name": "z", "value": 3},
		{"name": "next", "type": "class", "propertyType": "Spot", "value": {}}]},
	{"name": "Door", "type": "class", "useAs": ["object", "tile", "layer", "map"], "members": [
		{"name": "a", "value": "class"}, {"name": "b", "value": "class"}, {"name": "c", "value": "class"},
		{"name": "keys", "type": "list", "value": [{"value": "red"}, {"value": "blue"}]},
		{"name": "to", "type": "class", "propertyType": "Spot", "value": {"y": 20}}]}]}`

func readInProject(t *testing.T, project, text string) *tiled.Map {
	t.Helper()
	reader, err := tiled.NewReader(fstest.MapFS{
		"p": {Data: []byte(project)}, "a": {Data: []byte(text)},
		"door.tx": {Data: []byte(`<template><object class="Door">
			<properties><property name="a" value="template"/></properties></object></template>`)},
	}).WithProject("p")
	if err != nil {
		t.Fatal(err)
	}
	m, err := reader.Read("a")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestClassDefaults(t *testing.T) {
	for format, text := range map[string]string{
		"TMX": `<map class="Door" width="1" height="1" tilewidth="8" tileheight="8">
			<tileset firstgid="1"><tile id="0" type="Door">
				<properties><property name="b" value="tile"/></properties></tile></tileset>
			<objectgroup><object gid="1"/><object template="door.tx"/><object type="Spot"/>
			<object type="door"><properties><property name="keys" type="list"><item value="gold"/></property>
				<property name="to" type="class" propertytype="Spot">
					<properties><property name="x" value="10"/></properties></property></properties></object>
			<object><properties><property name="to" type="class" propertytype="Spot"/></properties></object>
			</objectgroup></map>`,
		"JSON": `{"class": "Door", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
			"tilesets": [{"firstgid": 1,
				"tiles": [{"id": 0, "type": "Door", "properties": [{"name": "b", "value": "tile"}]}]}],
			"layers": [{"type": "objectgroup", "objects": [{"gid": 1}, {"template": "door.tx"}, {"type": "Spot"},
				{"type": "door", "properties": [{"name": "keys", "type": "list", "value": [{"value": "gold"}]},
					{"name": "to", "type": "class", "propertytype": "Spot", "value": {"x": 10}}]},
				{"properties": [{"name": "to", "type": "class", "propertytype": "Spot", "value": {}}]}]}]}`,
	} {
		m := readInProject(t, project, text)
		tile, _ := m.Tile(1)
		details, err := tile.Details()
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range []struct {
			thing      string
			properties tiled.Properties
			want       string
		}{
			{"the map", m.Properties, "class class class red blue 1 20 3 -"},
			{"a tile", details.Properties, "class tile class red blue 1 20 3 -"},
			{"a tile object", m.Objects[0].Properties, "class tile class red blue 1 20 3 -"},
			{"an instance", m.Objects[1].Properties, "template class class red blue 1 20 3 -"},
			{"a class that is not for objects", m.Objects[2].Properties, "- - - - - - - - -"},
			{"an object with values", m.Objects[3].Properties, "class class class gold - 10 20 3 -"},
			{"an object with no class", m.Objects[4].Properties, "- - - - - 1 2 3 -"},
		} {
			var got []string
			for name := range strings.FieldsSeq("a b c keys.1 keys.2 to.x to.y to.z x") {
				value, ok := test.properties.Get(name)
				if !ok {
					value = "-"
				}
				got = append(got, value)
			}
			if strings.Join(got, " ") != test.want {
				t.Errorf("%s, %s: got %s, want %s", format, test.thing, got, test.want)
			}
		}
	}
}

func TestClassesCannotMultiplyWithoutBound(t *testing.T) {
	var classes []string
	for i := range 60 {
		classes = append(classes, fmt.Sprintf(`{"name": "c%d", "type": "class", "members": [
			{"name": "a", "propertyType": "c%[2]d"}, {"name": "b", "propertyType": "c%[2]d"}]}`, i, i+1))
	}
	m := readInProject(t, `{"propertyTypes": [`+strings.Join(classes, ",")+`]}`,
		head+`<objectgroup><object type="c0"/></objectgroup></map>`)
	if got := fmt.Sprint(m.Faults); !strings.Contains(got, "a:2: its classes have more than 4096 members") {
		t.Errorf("got the faults %s", got)
	}
}
