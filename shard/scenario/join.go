package scenario

import (
	"math"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/suggest"
)

const joinUsage = "NAME [PLACE] [HEALTH] [KEY=VALUE]..."

// join makes a character, and logs it in.
func (s *stage) join(args []string, bot bool) *actor {
	name := args[0]
	if _, isStep := s.steps.byName[name]; isStep {
		s.fail("%q is a step, so it cannot be a character's name", name)
	} else if s.actors[name] != nil {
		s.fail("%s has joined already; \"%[1]s login\" brings a character back", name)
	}
	var words []string
	traits := map[string]string{}
	for _, word := range args[1:] {
		key, value, isTrait := strings.Cut(word, "=")
		_, repeated := traits[key]
		switch {
		case !isTrait:
			words = append(words, word)
		case !slices.Contains(s.traits.names, key):
			s.fail("a character has no %q%s", key, suggest.Hint(key, s.traits.names))
		case repeated:
			s.fail("%s is given twice", key)
		default:
			traits[key] = value
		}
	}
	health := ""
	if n := len(words); n > 1 && strings.Contains(words[n-2], ",") {
		words, health = words[:n-1], words[n-1]
	}
	c := saved.NewCharacter(s.World, name, s.place(words))
	c.Bot = bot
	if health != "" {
		c.Health = s.numberIn(health, 1, math.MaxInt32)
	} else if len(traits) > 0 {
		c.Health = math.MaxInt32 // its zone lowers that to all that it can have
	}
	for _, key := range s.traits.names {
		if value, given := traits[key]; given {
			s.traits.byName[key].run(s, &c, value)
		}
	}
	a := &actor{name: name, id: s.Create(c), quiet: true}
	a.connect(s.Login(a.id))
	s.actors[name], s.cast = a, append(s.cast, a)
	return a
}

// place reads MAP X,Y or MAP REGION or REGION. No words are the world's start.
func (s *stage) place(words []string) nav.Place {
	switch {
	case len(words) == 0:
		return s.World.Start
	case len(words) > 2:
		s.fail("%q is not a place; write MAP X,Y or MAP REGION or REGION", text(words))
	case len(words) == 1:
		return s.region(s.World.Maps, words[0])
	}
	m := s.worldMap(words[0])
	if !strings.Contains(words[1], ",") {
		return s.region([]*content.Map{m}, words[1])
	}
	cell, bounds := s.cell(words[1]), m.Grid.Bounds()
	if !bounds.Holds(cell, nil) {
		s.fail("%s is outside %s, which is %d×%d", words[1], m.Name, bounds.Width, bounds.Height)
	} else if !m.Grid.Free(cell) {
		s.fail("%s in %s is blocked", words[1], m.Name)
	}
	return nav.Place{Map: m.Index, Cell: cell}
}

// region returns the free cell that is nearest to the middle of a region, which just one of some maps must have.
func (s *stage) region(among []*content.Map, name string) nav.Place {
	var (
		names []string
		home  *content.Map
		found content.Region
	)
	for _, m := range among {
		for _, r := range m.Regions {
			names = append(names, r.Name)
			switch {
			case r.Name != content.Key(name) || home == m:
			case home != nil:
				s.fail("%s and %s both have a region %q; put the map's name before it", home.Name, m.Name, name)
			default:
				home, found = m, r
			}
		}
	}
	switch {
	case home == nil && s.World.Map(name) != nil:
		s.fail("%q is a map; put a cell or a region after it, as in \"%s 3,0\"", name, name)
	case home == nil:
		s.fail("there is no region %q%s", name, suggest.Hint(name, names))
	}
	area, best, least := found.Area, nav.Cell{}, math.Inf(1)
	for c := range area.Cells {
		off := math.Hypot(float64(2*(c.X-area.X)+1-area.Width), float64(2*(c.Y-area.Y)+1-area.Height))
		if off < least && area.Holds(c, found.Gaps) && home.Grid.Free(c) && home.Grid.WarpAt(c) < 0 {
			best, least = c, off
		}
	}
	if math.IsInf(least, 1) {
		s.fail("the region %q has no free cell", name)
	}
	return nav.Place{Map: home.Index, Cell: best}
}
