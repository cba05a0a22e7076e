package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"time"

	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	tick = 10 * time.Millisecond
	// maxWait keeps a slip such as "wait 100h" for "wait 100ms" from looking like a hang.
	maxWait = 48 * time.Hour
)

// stage is a scenario that is being played.
type stage struct {
	*rig.Realm
	options Options
	file    string
	line    int
	sketch  string
	patched fstest.MapFS

	areas      []area
	steps      table[func(*stage, []string)]
	actions    table[func(*stage, *actor, []string)]
	operations table[func(*stage, []string) zoneio.Operation]
	traits     table[func(*stage, *saved.Character, string)]
	settings   table[func(*stage, *Settings, string)]

	actors map[string]*actor
	cast   []*actor
	// met has the name of every entity that anyone has seen.
	met     map[string]bool
	replies []chan zoneio.Operated

	// These are of the block under way.
	told    []string
	wasTold map[string]bool
	// listening is set while a tick is narrated, and not a step.
	listening bool
	began     world.Time

	tellsIncidents, tellsLedger bool
	hidden                      []string
}

func newStage(file, sketch string, options Options) *stage {
	s := &stage{
		options: options, file: file, line: 1, sketch: sketch, patched: fstest.MapFS{}, areas: areas(),
		actors: map[string]*actor{}, met: map[string]bool{},
	}
	for _, a := range s.areas {
		s.steps.add(a.steps)
		s.actions.add(a.actions)
		s.operations.add(a.operations)
		s.traits.add(a.traits)
		s.settings.add(a.settings)
	}
	return s
}

// fail ends the scenario with an error at the line of the step under way. It does not return.
func (s *stage) fail(format string, args ...any) {
	panic(&Error{s.file, s.line, fmt.Sprintf(format, args...)})
}

// Fatalf implements [rig.Failer].
func (s *stage) Fatalf(format string, args ...any) { s.fail("the server failed: "+format, args...) }

// open starts a realm with nobody in it.
func (s *stage) open(settings Settings) {
	s.close()
	s.Realm = rig.Open(s, s.loadWorld(), settings)
	s.began, s.actors, s.cast = s.Now, map[string]*actor{}, nil
}

func (s *stage) close() {
	if s.Realm != nil {
		s.SharedState.Close()
	}
}

func (s *stage) beginBlock() { s.told, s.wasTold, s.began = nil, map[string]bool{}, s.Now }

// take takes one step.
func (s *stage) take(line string) {
	words := strings.Fields(line)
	first, args := words[0], words[1:]
	if v, ok := s.steps.byName[first]; ok {
		s.checkUsage(first, v.usage, args)
		v.run(s, args)
		return
	}
	switch _, isAction := s.actions.byName[first]; {
	case s.actors[first] == nil && isAction:
		s.fail("%q needs the name of someone who has joined before it, as in \"ada %s\"", first, first)
	case s.actors[first] == nil:
		s.fail("%q is neither a step nor someone who has joined%s",
			first, suggest.Hint(first, slices.Concat(s.actorNames(), s.steps.names)))
	case len(args) == 0:
		s.fail("say what %s does, as in \"%[1]s look\"", first)
	}
	s.act(s.actors[first], args[0], args[1:]...)
}

// act has an actor take the action of a name.
func (s *stage) act(a *actor, name string, args ...string) {
	v, ok := s.actions.byName[name]
	if !ok {
		s.fail("%q is nothing that a character can do%s", name, suggest.Hint(name, s.actions.names))
	}
	s.checkUsage(a.name+" "+name, v.usage, args)
	v.run(s, a, args)
}

func (s *stage) checkUsage(start, usage string, args []string) {
	if !fits(usage, args) {
		s.fail("write this step as %q", strings.TrimSpace(start+" "+usage))
	}
}

// wait lets time pass, and narrates it.
func (s *stage) wait(d time.Duration) {
	for until := s.Now.Add(d); s.Now < until; {
		s.Tick()
		s.listen()
	}
}

func (s *stage) actorNames() []string { return slices.Sorted(maps.Keys(s.actors)) }

// The methods below read one argument, and fail if it is wrong.

func (s *stage) actor(name string) *actor {
	if s.actors[name] == nil {
		s.fail("%q has not joined%s", name, suggest.Hint(name, s.actorNames()))
	}
	return s.actors[name]
}

func (s *stage) number(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		s.fail("%q is not a whole number", text)
	}
	return n
}

func (s *stage) numberIn(text string, least, most int) int {
	n := s.number(text)
	if n < least || n > most {
		s.fail("%d is not between %d and %d", n, least, most)
	}
	return n
}

func (s *stage) boolean(text string) bool {
	if text != "true" && text != "false" {
		s.fail("%q is neither true nor false", text)
	}
	return text == "true"
}

func (s *stage) duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		s.fail(`%q is not a length of time, such as "500ms", "10s" or "1h30m"`, text)
	}
	return d
}

func (s *stage) cell(text string) nav.Cell {
	first, second, _ := strings.Cut(text, ",")
	x, errX := strconv.ParseInt(first, 10, 32)
	y, errY := strconv.ParseInt(second, 10, 32)
	if errX != nil || errY != nil {
		s.fail(`%q is not a cell; write X,Y with no space, such as "3,0"`, text)
	}
	return nav.Cell{X: int32(x), Y: int32(y)}
}

func (s *stage) worldMap(name string) *content.Map {
	m := s.World.Map(name)
	if m == nil {
		s.fail("the world has no map %q%s", name, s.World.SuggestMap(name))
	}
	return m
}

// text joins arguments, and turns each \n in them into a line break.
func text(args []string) string { return strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n") }
