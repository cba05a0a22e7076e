package loader

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/world/content"
)

// npcLinker checks what NPCs' pages and shops refer to, once the maps and quests are known.
type npcLinker struct{ *state }

func (l npcLinker) linkNPCs() {
	bestOffer := map[string]int{}
	for _, npc := range l.world.NPCs {
		for _, ware := range npc.Buys {
			bestOffer[ware.Item] = max(bestOffer[ware.Item], ware.Price)
		}
	}
	for _, kind := range l.names.kinds["npc"] {
		npc := l.world.NPCs[kind]
		at := l.names.sources[npc]
		l.linkPages(npc, at)
		if l.npcPlaces[npc] == nil && len(l.maps.unread) == 0 {
			l.report.add(Warning, at(), "the NPC %q is on no map; in Tiled, give an object the class %q and that name",
				kind, l.manifest.Tiled.NPC.Class)
		}
		for i, ware := range npc.Sells {
			if offer := bestOffer[ware.Item]; offer > ware.Price {
				l.report.add(Warning, at("sells", strconv.Itoa(i+1), "item"),
					"%q costs %d here and a shop pays %d for it, so players can make endless gold; raise the price",
					ware.Item, ware.Price, offer)
			}
		}
	}
}

func (l npcLinker) linkPages(npc *content.NPC, at locator) {
	typed, names := npc.Pages, slices.Sorted(maps.Keys(npc.Pages))
	npc.Pages = map[string]content.Page{}
	for _, name := range names {
		if _, twice := npc.Pages[content.Key(name)]; twice {
			l.report.add(Error, at("pages", name), "%s has two pages called %q", npc.Kind, content.Key(name))
		}
		npc.Pages[content.Key(name)] = typed[name]
	}
	pages := slices.Sorted(maps.Keys(npc.Pages))
	l.linkPage(npc, npc.Page, pages, at)
	for _, name := range names {
		inPage := func(path ...string) source { return at(append([]string{"pages", name}, path...)...) }
		l.linkPage(npc, typed[name], pages, inPage)
	}
}

func (l npcLinker) linkPage(npc *content.NPC, page content.Page, pages []string, at locator) {
	l.report.checkLength(page.Says, content.MaxSpeech, at("says"))
	if len(page.Choices) > content.MaxChoices {
		l.report.add(Error, at("choices"), "a page has at most %d choices", content.MaxChoices)
	}
	for i := range page.Choices {
		c, at := &page.Choices[i], at("choices", strconv.Itoa(i+1), "text")
		l.report.checkLength(c.Text, content.MaxLine, at)
		if c.After != "" {
			l.names.checkReference("quest", &c.After, at)
		}
		if _, ok := npc.Pages[content.Key(c.Page)]; c.Page != "" && !ok {
			l.report.add(Error, at, "%s has no page %q%s", npc.Kind, c.Page, l.names.suggest(c.Page, pages))
		}
		c.Page, c.Event = content.Key(c.Page), content.Key(c.Event)
		if c.Event != "" {
			l.choices = append(l.choices, choiceEvent{c.Event, at})
		}
	}
}

func (r kindReader) readNPCs() {
	readKinds(r, "npc", r.manifest.NPCs, func(kind string, npc *content.NPC, at locator) {
		r.names.noteOldNames("npc", kind, npc.Was, at("was"))
		npc.Kind, npc.Name = content.Key(kind), cmp.Or(npc.Name, kind)
		r.report.checkLength(npc.Name, maxKindSize, at("name"))
		r.report.checkLength(npc.Look, maxNameSize, at("look"))
		r.checkShop(npc, at)
		if npc.Wander > 0 && npc.Patrol != "" {
			r.report.add(Error, at("patrol"), "%s cannot both wander and patrol; keep one of the two", kind)
		}
		r.world.NPCs[npc.Kind], r.names.sources[npc] = npc, at
	})
}
