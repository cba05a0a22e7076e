package scenario

import (
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// area is the verbs and the narration of one part of the game. Any field may be left out. A function reports a
// mistake in the scenario with [stage.fail], and keeps what it must remember of an actor in [stateOf].
type area struct {
	// title heads the area's part of the manual.
	title string
	// steps begin a line, actions follow an actor's name, and operations follow "admin".
	steps      []step
	actions    []action
	operations []operation
	// traits are the KEY=VALUE of "join", and settings those of "reload" and "restart".
	traits   []trait
	settings []setting

	// message gets all that an actor's client is sent, view each view before its events, and event each event.
	message func(s *stage, a *actor, m *proto.ServerMessage)
	view    func(s *stage, a *actor, v *proto.View)
	event   func(s *stage, a *actor, e *proto.Event)
	// look returns words for the end of an entity's line in "look", each with ", " before it.
	look func(s *stage, a *actor, e *proto.Entity) string
	// names adds what clients call each kind of entity that a world has, so that a step may use either.
	names func(w *content.World, byKind map[string]string)
}

// areas is in the order in which their traits are applied, their words are added, and the manual has them.
func areas() []area {
	return []area{
		realmArea(), playArea(), fightsArea(), charactersArea(), itemsArea(), skillsArea(), interactArea(),
		objectsArea(), leaderboardsArea(),
		socialArea(), sharedStateArea(), mailArea(), outsideArea(), adminArea(),
	}
}

// verb is one entry of a table.
//
// Its usage has a word for each argument, and the count is checked before the function is called. Words in [brackets]
// may be left out, and "..." allows any number more. A word such as "up|down" must be one of those.
type verb[F any] struct {
	name, usage string
	// doc is its sentence in the manual.
	doc string
	run F
}

type (
	step   = verb[func(s *stage, args []string)]
	action = verb[func(s *stage, a *actor, args []string)]
	// An operation's first argument names a character. Its function gets those after that.
	operation = verb[func(s *stage, args []string) zoneio.Operation]
	trait     = verb[func(s *stage, c *saved.Character, value string)]
	setting   = verb[func(s *stage, config *Settings, value string)]
)

// fits reports whether arguments are what a usage asks for.
func fits(usage string, args []string) bool {
	least, most, depth := 0, 0, 0
	for i, word := range strings.Fields(usage) {
		depth += strings.Count(word, "[")
		if depth == 0 {
			least++
			isChoice := i == least-1 && word == strings.ToLower(word) && word != strings.ToUpper(word)
			if isChoice && i < len(args) && !strings.Contains("|"+word+"|", "|"+args[i]+"|") {
				return false
			}
		}
		most, depth = most+1, depth-strings.Count(word, "]")
	}
	return len(args) >= least && (len(args) <= most || strings.Contains(usage, "..."))
}

// table is the verbs of one sort from all areas.
type table[F any] struct {
	byName map[string]verb[F]
	names  []string
}

func (t *table[F]) add(verbs []verb[F]) {
	if t.byName == nil {
		t.byName = map[string]verb[F]{}
	}
	for _, v := range verbs {
		if _, taken := t.byName[v.name]; taken {
			panic("two areas have the verb " + v.name)
		}
		t.byName[v.name], t.names = v, append(t.names, v.name)
	}
}
