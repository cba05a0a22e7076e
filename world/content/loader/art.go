package loader

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/tomlfile"
)

const artFile = "art.toml"

// artSchema is that of art.toml.
type artSchema struct {
	PixelsPerCell float64                `toml:"pixels_per_cell" range:"1,4096"`
	Smooth        bool                   `toml:"smooth"`
	Layers        []string               `toml:"layers"`
	Loot          string                 `toml:"loot" text:"path"`
	Corpse        string                 `toml:"corpse" text:"path"`
	Music         string                 `toml:"music" text:"path"`
	Sheets        map[string]sheetSchema `toml:"sheets"`
	Character     struct {
		Sprites []string          `toml:"sprites" text:"path"`
		Sounds  map[string]string `toml:"sounds" text:"path"`
	} `toml:"character"`
	Classes map[string]figureSchema `toml:"classes"`
	Mobs    map[string]figureSchema `toml:"mobs"`
	NPCs    map[string]figureSchema `toml:"npcs"`
	Looks   map[string]figureSchema `toml:"looks"`
	Objects map[string]objectSchema `toml:"objects"`
	Items   map[string]itemSchema   `toml:"items"`
	Skills  map[string]skillSchema  `toml:"skills"`
	Effects map[string]string       `toml:"effects" text:"path"`
	Sounds  map[string]string       `toml:"sounds" text:"path"`
	Maps    map[string]struct {
		Music string `toml:"music,required" text:"path"`
	} `toml:"maps"`
	Module struct {
		Sprites map[string]string `toml:"sprites" text:"path"`
		Sounds  map[string]string `toml:"sounds" text:"path"`
	} `toml:"module"`
}

type figureSchema struct {
	Sprite string            `toml:"sprite" text:"path"`
	Sounds map[string]string `toml:"sounds" text:"path"`
}

type objectSchema struct {
	Sprite string            `toml:"sprite" text:"path"`
	States map[string]string `toml:"states" text:"path"`
	Sounds map[string]string `toml:"sounds" text:"path"`
	Flat   bool              `toml:"flat"`
}

type itemSchema struct {
	Icon string `toml:"icon" text:"path"`
	Loot string `toml:"loot" text:"path"`
	Worn string `toml:"worn" text:"path"`
}

type skillSchema struct {
	Icon       string            `toml:"icon" text:"path"`
	Cast       string            `toml:"cast" text:"path"`
	Projectile string            `toml:"projectile" text:"path"`
	Impact     string            `toml:"impact" text:"path"`
	Sounds     map[string]string `toml:"sounds" text:"path"`
}

// The events for which the page has a sound or an effect.
var (
	figureEvents = []string{"strike", "hurt", "die"}
	skillEvents  = []string{"cast", "impact"}
	effectEvents = []string{"hit", "shot", "heal", "die", "level_up", "revive"}
	soundEvents  = []string{
		"strike", "hit", "hurt", "die", "cast", "heal", "level_up", "revive", "step",
		"pickup", "coins", "equip", "craft", "talk", "quest", "notice", "refused",
	}
)

// artReader reads art.toml and the files that it names. It needs all kinds and maps.
type artReader struct {
	*state
	schema   artSchema
	document *tomlfile.Document
	art      *content.Art

	// These have nil or 0 for what could not be read, so that it is reported once.
	sheets  map[string]*sheet
	media   map[string]*mediaFile
	sprites map[string]content.SpriteID
	bytes   int // of all media
}

// artKey is the path to a key of art.toml.
type artKey []string

func (k artKey) with(keys ...string) artKey { return slices.Concat(k, keys) }

func (r *artReader) at(key artKey) source {
	return source{artFile, r.document.Line(tomlfile.Path(key))}
}

func (r *artReader) problem(severity Severity, key artKey, format string, args ...any) {
	r.report.add(severity, r.at(key), "%s: %s", tomlfile.Path(key), fmt.Sprintf(format, args...))
}

func (l loader) readArt() {
	if len(l.files.glob("art", []string{artFile})) == 0 {
		return
	}
	r := &artReader{
		state: l.state, schema: artSchema{PixelsPerCell: 16}, art: &content.Art{},
		sheets: map[string]*sheet{}, media: map[string]*mediaFile{}, sprites: map[string]content.SpriteID{},
	}
	if r.document, _ = l.files.readTOML(artFile, &r.schema); r.document == nil {
		return
	}
	r.readSheets()
	r.readFigures()
	r.readThings()
	r.readMusic()
	encoded, _ := json.Marshal(r.art) // the schema lets in no number that JSON lacks
	r.art.Version = fmt.Sprintf("%.8x", sha256.Sum256(encoded))
	l.world.Art = r.art
}

// readTable converts each entry of a table of art.toml, in order of key. The result is by [content.Key].
func readTable[From, To any](
	r *artReader, key artKey, table map[string]From, convert func(name string, value From, key artKey) To,
) map[string]To {
	result := map[string]To{}
	for _, typed := range slices.Sorted(maps.Keys(table)) {
		name := content.Key(typed)
		if _, twice := result[name]; twice {
			r.problem(Error, key.with(typed), "it is there twice, in different case")
		}
		result[name] = convert(name, table[typed], key.with(typed))
	}
	return result
}

// checkName reports a name that is not among the valid ones.
func (r *artReader) checkName(thing, name string, valid []string, key artKey) {
	if !slices.Contains(valid, name) {
		r.problem(Error, key, "there is no %s %q%s", thing, name, r.names.suggest(name, valid))
	}
}

func (r *artReader) soundsOf(thing string, valid []string, table map[string]string, key artKey) map[string]content.FileID {
	return readTable(r, key, table, func(name, file string, key artKey) content.FileID {
		r.checkName(thing, name, valid, key)
		return r.sound(file, key)
	})
}

func (r *artReader) readFigures() {
	figures := func(thing, table string, all map[string]figureSchema) map[string]content.FigureArt {
		return readTable(r, artKey{table}, all, func(kind string, f figureSchema, key artKey) content.FigureArt {
			isSign := thing == content.NPCThing && r.names.defined[content.Name{Thing: "sign", Kind: kind}]
			if thing != "" && !isSign {
				r.names.checkReference(thing, &kind, r.at(key))
			}
			sounds := r.soundsOf("event", figureEvents, f.Sounds, key.with("sounds"))
			return content.FigureArt{Sprite: r.figure(f.Sprite, key.with("sprite")), Sounds: sounds}
		})
	}
	s, art := &r.schema, r.art
	sounds := r.soundsOf("event", figureEvents, s.Character.Sounds, artKey{"character", "sounds"})
	for i, name := range s.Character.Sprites {
		sprite := r.figure(name, artKey{"character", "sprites", strconv.Itoa(i + 1)})
		art.Characters = append(art.Characters, content.FigureArt{Sprite: sprite, Sounds: sounds})
	}
	if len(art.Characters) == 0 {
		art.Characters = []content.FigureArt{{Sounds: sounds}}
	}
	art.Classes = figures(content.ClassThing, "classes", s.Classes)
	art.Mobs = figures(content.MobThing, "mobs", s.Mobs)
	art.NPCs = figures(content.NPCThing, "npcs", s.NPCs)
	art.Looks = figures("", "looks", s.Looks)
}

func (r *artReader) readThings() {
	s, art := &r.schema, r.art
	art.Smooth, art.PixelsPerCell = s.Smooth, s.PixelsPerCell
	art.Loot, art.Corpse = r.single(s.Loot, artKey{"loot"}), r.single(s.Corpse, artKey{"corpse"})
	r.checkLayers()
	art.Items = readTable(r, artKey{"items"}, s.Items, r.item)
	art.Skills = readTable(r, artKey{"skills"}, s.Skills, r.skill)
	art.Objects = readTable(r, artKey{"objects"}, s.Objects, r.object)
	art.Sounds = r.soundsOf("event", soundEvents, s.Sounds, artKey{"sounds"})
	art.Effects = readTable(r, artKey{"effects"}, s.Effects, func(event, name string, key artKey) content.SpriteID {
		r.checkName("event", event, effectEvents, key)
		return r.single(name, key)
	})
	art.ModuleSprites = readTable(r, artKey{"module", "sprites"}, s.Module.Sprites,
		func(_, name string, key artKey) content.SpriteID { return r.single(name, key) })
	art.ModuleSounds = readTable(r, artKey{"module", "sounds"}, s.Module.Sounds,
		func(_, file string, key artKey) content.FileID { return r.sound(file, key) })
}

// checkLayers turns the slots under "layers" into keys. One may be listed before any item has it.
func (r *artReader) checkLayers() {
	var slots []string
	for _, item := range r.world.Items {
		if slot := content.Key(item.Slot); slot != "" && !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
	}
	for i, slot := range r.schema.Layers {
		r.schema.Layers[i] = content.Key(slot)
		if !slices.Contains(slots, content.Key(slot)) && !r.report.unread[content.ItemThing] {
			r.problem(Warning, artKey{"layers"}, "no item has the slot %q%s", slot, r.names.suggest(slot, slots))
		}
	}
}

func (r *artReader) item(kind string, s itemSchema, key artKey) content.ItemArt {
	if kind != content.Gold {
		r.names.checkReference(content.ItemThing, &kind, r.at(key))
	}
	art := content.ItemArt{
		Icon: r.single(s.Icon, key.with("icon")), Loot: r.single(s.Loot, key.with("loot")),
		Worn: r.figure(s.Worn, key.with("worn")), Layer: len(r.schema.Layers),
	}
	if item := r.world.Item(kind); item != nil && s.Worn != "" {
		if item.Slot == "" {
			r.problem(Warning, key.with("worn"), "it is never seen, because the item has no slot")
		} else if layer := slices.Index(r.schema.Layers, content.Key(item.Slot)); layer >= 0 {
			art.Layer = layer
		}
	}
	return art
}

func (r *artReader) skill(kind string, s skillSchema, key artKey) content.SkillArt {
	r.names.checkReference(content.SkillThing, &kind, r.at(key))
	art := content.SkillArt{
		Icon: r.single(s.Icon, key.with("icon")), Cast: r.single(s.Cast, key.with("cast")),
		Projectile: r.single(s.Projectile, key.with("projectile")), Impact: r.single(s.Impact, key.with("impact")),
		Sounds: r.soundsOf("event", skillEvents, s.Sounds, key.with("sounds")),
	}
	if skill := r.world.Skill(kind); skill != nil {
		art.Radius, art.Flies = skill.Radius, skill.Projectile.Speed > 0
	}
	return art
}

func (r *artReader) object(kind string, s objectSchema, key artKey) content.ObjectArt {
	r.names.checkReference(content.ObjectThing, &kind, r.at(key))
	object := r.world.Objects[kind]
	if object == nil {
		return content.ObjectArt{}
	}
	states := slices.Sorted(maps.Keys(object.States))
	art := content.ObjectArt{Flat: s.Flat, Sounds: r.soundsOf("state", states, s.Sounds, key.with("sounds"))}
	art.States = readTable(r, key.with("states"), s.States, func(state, name string, key artKey) content.SpriteID {
		r.checkName("state", state, states, key)
		return r.single(name, key)
	})
	for _, state := range states {
		if _, listed := art.States[state]; !listed {
			art.States[state] = r.objectState(s.Sprite, state, key.with("sprite"))
		}
	}
	return art
}

func (r *artReader) readMusic() {
	r.art.Music = map[string]content.FileID{}
	if usual := r.sound(r.schema.Music, artKey{"music"}); usual != 0 {
		for _, m := range r.world.Maps {
			r.art.Music[m.Name] = usual
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.schema.Maps)) {
		key := artKey{"maps", name}
		music := r.sound(r.schema.Maps[name].Music, key.with("music"))
		if m := r.world.Map(name); m != nil {
			r.art.Music[m.Name] = music
		} else if len(r.maps.unread) == 0 {
			r.problem(Error, key, "there is no map %q%s", name, r.world.SuggestMap(name))
		}
	}
}
