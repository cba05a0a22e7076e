package content

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// TalkReach is how near, in cells, a character must be to an NPC. Walls do not count, so
// that one can stand behind a counter.
const TalkReach = 3

// These keep a dialogue within a frame. Sizes are in bytes.
const (
	MaxSpeech  = 2000
	MaxLine    = 200
	MaxChoices = 12
	maxWares   = 32 // sold and bought together
)

// NPC is a kind of character that stands at its posts, and talks.
type NPC struct {
	Formerly
	// Page is its greeting.
	Page
	// Kind is the [Key] of its table.
	Kind  string
	Name  string          `toml:"name"`
	Look  string          `toml:"look"`
	Pages map[string]Page `toml:"pages"`
	Sells []Ware          `toml:"sells"`
	Buys  []Ware          `toml:"buys"`

	place *nav.Place // beside its first post
}

// Page is what an NPC says, and what may be answered.
type Page struct {
	Says    string   `toml:"says"`
	Choices []Choice `toml:"choices"`
}

// Choice is an answer. It leads to a Page, or raises an Event for scripts, or with neither
// ends the conversation.
type Choice struct {
	Text  string `toml:"text,required"`
	Page  string `toml:"page"`
	Event string `toml:"event"`
	// After, if set, is a quest that must be finished for the choice to be offered.
	After string `toml:"after"`
}

// Ware is an item, and the gold that one of it costs.
type Ware struct {
	Item  string `toml:"item,required"`
	Price int    `toml:"price,required" range:"1,1000000000"`
}

// Post is where an NPC stands.
type Post struct {
	NPC  *NPC
	Cell nav.Cell
	line int
}

func (l *loader) readNPCs() {
	readKinds(l, "npc", l.manifest.NPCs, func(kind string, npc *NPC, at locator) {
		npc.Kind, npc.Name = Key(kind), cmp.Or(npc.Name, kind)
		l.limit(npc.Name, maxKindSize, at("name"))
		l.limit(npc.Look, maxNameSize, at("look"))
		l.checkShop(npc, at)
		l.world.NPCs[npc.Kind], l.sources[npc] = npc, at
	})
}

// limit reports a text that is too long.
func (l *loader) limit(text string, size int, at source) {
	if len(text) > size {
		l.report.add(Error, at, "%q… has %d bytes, and may have %d", clipped(text, 20), len(text), size)
	}
}

func (l *loader) checkShop(npc *NPC, at locator) {
	if n := len(npc.Sells) + len(npc.Buys); n > maxWares {
		l.report.add(Error, at(), "%s sells and buys %d wares, and may have %d", npc.Kind, n, maxWares)
	}
	for _, list := range []struct {
		key   string
		wares []Ware
	}{{"sells", npc.Sells}, {"buys", npc.Buys}} {
		listed := map[string]bool{}
		for i := range list.wares {
			ware, at := &list.wares[i], at(list.key, strconv.Itoa(i+1), "item")
			if l.refer("item", &ware.Item, at); ware.Item == Gold {
				l.report.add(Error, at, "gold is what wares are paid with, and cannot be one")
			} else if listed[ware.Item] {
				l.report.add(Error, at, "%s %s %q twice", npc.Kind, list.key, ware.Item)
			}
			listed[ware.Item] = true
		}
	}
}

// addPost places an NPC. One that no file defines can take its words from the map.
func (l *loader) addPost(d *draft, o tiled.Object) error {
	d.counts.NPCs++
	kind, _ := o.Properties.Get(l.manifest.Tiled.NPC.Kind)
	kind = cmp.Or(kind, o.Name)
	says, speaks := o.Properties.Get("says")
	npc, cell := l.world.NPCs[Key(kind)], d.middleOf(o.Shape)
	beside, ok := d.freeNear(cell, TalkReach-1)
	switch {
	case kind == "":
		return errors.New("it has no name to say who it is")
	case npc == nil && !speaks && (l.unread["npc"] || len(l.world.NPCs) == 0 && !l.thorough): // the maps may be another game's
		return errReported
	case npc == nil && !speaks:
		return fmt.Errorf(`no file defines %q, and it has no property "says"%s`, kind, l.suggest(kind, l.kinds["npc"]))
	case !ok || !d.bounds().Holds(cell, nil):
		return errors.New("it is off the map, or has no free cell near it")
	case npc == nil:
		look, _ := o.Properties.Get("look")
		npc = &NPC{Kind: Key(kind), Name: clipped(kind, maxKindSize), Look: clipped(look, maxNameSize), Page: Page{Says: says}}
		l.limit(says, MaxSpeech, source{d.file, o.Line})
		l.kinds["sign"] = append(l.kinds["sign"], npc.Kind)
	}
	npc.place = cmp.Or(npc.place, &nav.Place{Map: d.result.Index, Cell: beside})
	d.result.Posts = append(d.result.Posts, Post{npc, cell, o.Line})
	return nil
}

func (l *loader) linkNPCs() {
	bestOffer := map[string]int{}
	for _, npc := range l.world.NPCs {
		for _, ware := range npc.Buys {
			bestOffer[ware.Item] = max(bestOffer[ware.Item], ware.Price)
		}
	}
	for _, kind := range l.kinds["npc"] {
		npc := l.world.NPCs[kind]
		at := l.sources[npc]
		if l.linkPages(npc, at); npc.place == nil && len(l.unreadMaps) == 0 {
			l.report.add(Warning, at(), "the NPC %q is on no map; in Tiled, give an object the class %q and that name", kind, l.manifest.Tiled.NPC.Class)
		}
		for i, ware := range npc.Sells {
			if offer := bestOffer[ware.Item]; offer > ware.Price {
				l.report.add(Warning, at("sells", strconv.Itoa(i+1), "item"), "%q costs %d here and fetches %d, which makes gold without end; raise the price", ware.Item, ware.Price, offer)
			}
		}
	}
}

func (l *loader) linkPages(npc *NPC, at locator) {
	typed, names := npc.Pages, slices.Sorted(maps.Keys(npc.Pages))
	npc.Pages = map[string]Page{}
	for _, name := range names {
		if _, twice := npc.Pages[Key(name)]; twice {
			l.report.add(Error, at("pages", name), "%s has two pages %q", npc.Kind, Key(name))
		}
		npc.Pages[Key(name)] = typed[name]
	}
	pages := slices.Sorted(maps.Keys(npc.Pages))
	l.linkPage(npc, npc.Page, pages, at)
	for _, name := range names {
		inPage := func(path ...string) source { return at(append([]string{"pages", name}, path...)...) }
		l.linkPage(npc, typed[name], pages, inPage)
	}
}

func (l *loader) linkPage(npc *NPC, page Page, pages []string, at locator) {
	if l.limit(page.Says, MaxSpeech, at("says")); len(page.Choices) > MaxChoices {
		l.report.add(Error, at("choices"), "a page has at most %d choices", MaxChoices)
	}
	for i := range page.Choices {
		c, at := &page.Choices[i], at("choices", strconv.Itoa(i+1), "text")
		if l.limit(c.Text, MaxLine, at); c.After != "" {
			l.refer("quest", &c.After, at)
		}
		if _, ok := npc.Pages[Key(c.Page)]; c.Page != "" && !ok {
			l.report.add(Error, at, "%s has no page %q%s", npc.Kind, c.Page, l.suggest(c.Page, pages))
		}
		if c.Page, c.Event = Key(c.Page), Key(c.Event); c.Event != "" {
			l.choices = append(l.choices, raised{c.Event, at})
		}
	}
}
