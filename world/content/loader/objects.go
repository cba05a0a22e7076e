package loader

import (
	"cmp"
	"errors"
	"fmt"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/fold"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/tiled"
)

// objectReader turns the objects of each map into warps, spawn areas, graveyards, NPC posts, regions and
// placements.
type objectReader struct {
	*state
	definedMobs []string // kinds of mob that a file defines
	undefined   []string // kinds of mob that maps use and no file defines
}

func (r *objectReader) addObject(d *draft, index int) {
	o := d.Objects[index]
	from := source{d.file, o.Line}
	switch rules := &r.manifest.Tiled; {
	case rules.Door.leads(o):
		to, err := r.warps.doorDestination(d, o)
		r.warps.addWarp(d, "door", o, to, err)
	case r.warps.isWarp(&d.Objects[index]):
		to, err := r.warps.destination(d, o)
		r.warps.addWarp(d, "warp", o, to, err)
	case hasClass(o, rules.Spawn.Class):
		r.report.switchOff(from, describe("spawn area", o), r.addSpawn(d, o))
	case hasClass(o, rules.Graveyard.Class):
		d.counts.Graveyards++
		x, y := d.result.Coordinates(d.middleOf(o.Shape))
		at := content.Location{Map: d.result.Name, X: x, Y: y}
		r.addGraveyard(at, from, describe("graveyard", o))
	case hasClass(o, rules.NPC.Class):
		r.report.switchOff(from, describe("NPC", o), r.addPost(d, o))
	case hasClass(o, rules.Region.Class):
		r.report.switchOff(from, describe("region", o), r.addRegion(d, o))
	case r.isPlacement(o):
		r.report.switchOff(from, describe("object", o), r.addPlacement(d, o))
	case r.warps.isDeadEnd(&d.Objects[index]):
		r.warps.addWarp(d, "door", o, nav.Place{}, r.warps.lacksTarget(o))
	default:
		if err := r.warps.nearWarp(o); err != nil {
			r.warps.addWarp(d, "warp", o, nav.Place{}, err)
		}
	}
}

func (r *objectReader) addRegion(d *draft, o tiled.Object) error {
	region := content.Region{Name: content.Key(o.Name), Properties: o.Properties}
	region.Area, region.Gaps = d.patchOf(o.Shape)
	switch {
	case region.Name == "":
		return errors.New("it has no name for a script to know it by")
	case region.Area.Width*region.Area.Height == 0:
		return errors.New("it is off the map")
	}
	d.result.Regions = append(d.result.Regions, region)
	r.names.add("region", region.Name)
	return nil
}

func hasClass(o tiled.Object, class string) bool {
	return class != "" && fold.Equal(cmp.Or(o.Class, o.TileClass), class)
}

// missingProperty returns the error of an object that has no property of a name.
func (m *manifest) missingProperty(o tiled.Object, property, purpose string) error {
	var names []string
	for _, p := range o.Properties {
		warp := m.Tiled.Warp
		if !fold.Equal(p.Name, warp.Map) && !fold.Equal(p.Name, warp.X) && !fold.Equal(p.Name, warp.Y) {
			names = append(names, p.Name)
		}
	}
	if nearest, near := suggest.Nearest(property, names); near && !fold.Equal(nearest, property) {
		purpose += fmt.Sprintf("; is %q meant for that?", nearest)
	}
	return fmt.Errorf("it has no property %q%s", property, purpose)
}

// describe names an object so that its maker can find it in Tiled.
func describe(class string, o tiled.Object) string {
	if o.Name != "" {
		class += fmt.Sprintf(" %q", o.Name)
	}
	if o.ID != "" {
		class += " (object " + o.ID + ")"
	}
	return class
}

func (r *objectReader) addGraveyard(at content.Location, from source, what string) {
	if place, err := r.maps.resolve(at); err != nil {
		r.report.switchOff(from, what, fmt.Errorf("it is at %w", err))
	} else {
		r.world.Graveyards = append(r.world.Graveyards, place)
	}
}

// finishMap gives a draft's map its objects and its grid.
func (r *objectReader) finishMap(d *draft) {
	for i := range d.Objects {
		r.addObject(d, i)
	}
	grid := nav.NewGrid(d.Width, d.Height, d.blocked, d.warps)
	d.result.Grid = grid.WithEdges(edgesTo(grid, d.neighbours))
	data, err := protobuf.Marshal(r.mapData(d))
	if err != nil {
		r.report.add(Error, source{file: d.file}, "the map cannot be sent to clients: %v", err)
	}
	d.result.Data, d.result.Hash = data, proto.MapHash(data)
}

func (r *objectReader) mapData(d *draft) *proto.MapData {
	data := &proto.MapData{
		Name:    d.result.Name,
		Width:   uint32(d.Width),
		Height:  uint32(d.Height),
		Blocked: make([]byte, (len(d.blocked)+7)/8),
	}
	if d.Infinite {
		data.Origin = &proto.Cell{X: d.result.Origin.X, Y: d.result.Origin.Y}
	}
	for i, blocked := range d.blocked {
		if blocked {
			data.Blocked[i/8] |= 1 << (i % 8)
		}
	}
	for _, w := range d.warps {
		data.Warps = append(data.Warps, &proto.Warp{
			X: uint32(w.Area.X), Y: uint32(w.Area.Y), Width: uint32(w.Area.Width), Height: uint32(w.Area.Height),
			To: r.world.Named(w.To), Gaps: w.Gaps, Dungeon: r.world.LeadsIntoDungeon(d.result, w),
		})
	}
	for _, edge := range d.result.Grid.Edges() {
		w := edge.AsWarp()
		data.Edges = append(data.Edges, &proto.Edge{
			X: w.Area.X, Y: w.Area.Y, Width: uint32(w.Area.Width), Height: uint32(w.Area.Height),
			To: r.world.Named(w.To), Dungeon: r.world.LeadsIntoDungeon(d.result, w),
		})
	}
	return data
}

// addPost places an NPC. One that no file defines can take its words from the map.
func (r *objectReader) addPost(d *draft, o tiled.Object) error {
	d.counts.NPCs++
	kind, _ := o.Properties.Get(r.manifest.Tiled.NPC.Kind)
	kind = cmp.Or(kind, o.Name)
	says, speaks := o.Properties.Get("says")
	npc, cell := r.world.NPCs[content.Key(kind)], d.middleOf(o.Shape)
	beside := nav.Nearest(cell, content.TalkReach-1, d.free)
	switch {
	case kind == "":
		return errors.New("it has no name; in Tiled, give it the NPC's kind as its name")
	case npc == nil && !speaks && (r.report.unread["npc"] || len(r.world.NPCs) == 0 && !r.checking):
		// A world that defines no NPCs may be using the maps of another game.
		return errReported
	case npc == nil && !speaks:
		return fmt.Errorf(`no file defines %q, and it has no property "says"%s`,
			kind, r.names.suggest(kind, r.names.kinds["npc"]))
	case beside == nil || !d.bounds().Holds(cell, nil):
		return errors.New("it is off the map, or has no free cell near it")
	case npc == nil:
		look, _ := o.Properties.Get("look")
		npc = new(content.NPC)
		npc.SetDefaults()
		npc.Kind, npc.Name = content.Key(kind), clipped(kind, maxKindSize)
		npc.Look, npc.Says = clipped(look, maxNameSize), says
		r.report.checkLength(says, content.MaxSpeech, source{d.file, o.Line})
		r.names.add("sign", npc.Kind)
	}
	r.npcPlaces[npc] = cmp.Or(r.npcPlaces[npc], &nav.Place{Map: d.result.Index, Cell: beside[0]})
	post := content.Post{NPC: npc, Cell: cell, Line: o.Line, Properties: o.Properties}
	if err := r.readWalks(d, &post); err != nil {
		r.report.add(Warning, source{d.file, o.Line}, "%s stands still: %v", describe("NPC", o), err)
	}
	d.result.Posts = append(d.result.Posts, post)
	return nil
}
