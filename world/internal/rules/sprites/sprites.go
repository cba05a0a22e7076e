// Package sprites tells clients what they need to pick a world's art: its version, the kind or class of each figure,
// and what characters wear. It says only what the world has art for.
package sprites

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/traits"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// maxLayers keeps the appearance of a character small, however many slots its world has.
const maxLayers = 12

type sprites struct {
	z       *rules.Zone
	version view.Section
}

// Register adds art to a zone. It must come after the features that give mobs and NPCs their new kinds at a reload.
func Register(z *rules.Zone, items *items.Rules, traits *traits.Rules) {
	s := &sprites{z: z}
	s.version = z.Views.NewSection(func(f view.Frame) { f.Add(&proto.View{Art: new(versionOf(z.World))}) })
	z.On.Added.Subscribe(func(e *entity.Entity) {
		if z.World.Art != nil {
			e.Appearance = s.appearanceOf(e) // nobody has seen it yet
		}
	})
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) {
		if z.World.Art != nil {
			s.update(e)
			s.version.Resend(e)
		}
	})
	z.On.Loading.Subscribe(s.update)
	items.BagChanged.Subscribe(s.update)
	traits.ClassChanged.Subscribe(s.update)
	z.On.EntityReloaded.Subscribe(s.reload)
}

func versionOf(w *content.World) string {
	if w.Art == nil {
		return ""
	}
	return w.Art.Version
}

func (s *sprites) reload(reload zone.EntityReload) {
	e := reload.Entity
	if !e.Gone {
		s.z.SetAppearance(e, s.appearanceOf(e))
	}
	if e.Player != nil && versionOf(reload.From) != versionOf(s.z.World) {
		s.version.Resend(e)
	}
}

func (s *sprites) update(e *entity.Entity) {
	if s.z.World.Art != nil {
		s.z.SetAppearance(e, s.appearanceOf(e))
	}
}

func (s *sprites) appearanceOf(e *entity.Entity) entity.Appearance {
	a, art := e.Appearance, s.z.World.Art
	a.Art, a.Worn = "", ""
	switch {
	case art == nil:
	case e.Mob != nil:
		a.Art = firstIn(art.Mobs, e.Mob.Kind)
	case e.NPC != nil:
		a.Art = firstIn(art.NPCs, e.NPC.Kind)
	case e.Player != nil:
		a.Art, a.Worn = firstIn(art.Classes, e.Player.Classes...), wornBy(e.Player, art)
	}
	return a
}

func firstIn(table map[string]content.FigureArt, kinds ...string) string {
	for _, kind := range kinds {
		if _, ok := table[kind]; ok {
			return kind
		}
	}
	return ""
}

func wornBy(p *entity.Player, art *content.Art) string {
	var worn []string
	for _, stack := range p.Bag.Stacks {
		if stack.Worn && art.Items[stack.Item].Worn != 0 {
			worn = append(worn, stack.Item)
		}
	}
	slices.Sort(worn) // so that a bag in another order is no change
	slices.SortStableFunc(worn, func(a, b string) int { return art.Items[a].Layer - art.Items[b].Layer })
	return strings.Join(worn[:min(len(worn), maxLayers)], entity.WornSeparator)
}
