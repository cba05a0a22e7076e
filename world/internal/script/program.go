package script

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// Annotations describes the API to the Lua Language Server.
//
//go:embed game.lua
var Annotations string

// Functions lists those in the table game, which Annotations is the one source of.
func Functions() (names []string) {
	for _, match := range regexp.MustCompile(`(?m)^function game\.(\w+)`).FindAllStringSubmatch(Annotations, -1) {
		names = append(names, match[1])
	}
	return names
}

var functions = Functions()

// Source is a file of Lua.
type Source struct {
	File string
	Text []byte
}

// Fault is a mistake in a script.
type Fault struct {
	File    string
	Line    int
	Message string
	// Warning marks one that may never be reached.
	Warning bool
}

// Program is a world's scripts. It never changes.
type Program struct {
	// Handlers is in the order that they are called.
	Handlers []Handler

	chunks []*lua.FunctionProto
	// byTopic has the handlers of each subject that any names, and under "" those of the rest.
	byTopic [eventCount]map[string][]Handler
}

// Compile compiles sources, and runs them once to learn their handlers. The program is nil
// if any fault is more than a warning.
func Compile(sources []Source) (p *Program, faults []Fault) {
	p = new(Program)
	for _, s := range sources {
		chunk, found := compile(s)
		if faults = append(faults, found...); chunk != nil {
			p.chunks = append(p.chunks, chunk)
		}
	}
	if len(p.chunks) < len(sources) {
		return nil, faults // the others may need what a broken one defines
	}
	vm := newVM(Host{})
	unknown := unknownGlobals(p.chunks, vm.root.G.Global)
	if failed := vm.load(p.chunks); failed != nil {
		return nil, slices.Concat(faults, unknown, failed)
	}
	p.Handlers = vm.handlers
	for _, h := range p.Handlers {
		if p.byTopic[h.Event] == nil {
			p.byTopic[h.Event] = map[string][]Handler{}
		}
		addHandler(p.byTopic[h.Event], h)
	}
	return p, append(faults, unknown...)
}

// addHandler puts h last in each list of an event's handlers that it belongs to.
func addHandler(bySubject map[string][]Handler, h Handler) {
	if bySubject[h.Subject] == nil {
		bySubject[h.Subject] = slices.Clone(bySubject[""])
	}
	if h.Subject != "" {
		bySubject[h.Subject] = append(bySubject[h.Subject], h)
		return
	}
	for subject, handlers := range bySubject {
		bySubject[subject] = append(handlers, h)
	}
}

func compile(s Source) (*lua.FunctionProto, []Fault) {
	lines := bytes.Split(s.Text, []byte("\n"))
	if at := slices.IndexFunc(lines, func(line []byte) bool { return !utf8.Valid(line) }); at >= 0 {
		return nil, []Fault{{File: s.File, Line: at + 1, Message: "the text is not UTF-8; save the file in that encoding"}}
	}
	tree, err := parse.Parse(bytes.NewReader(s.Text), s.File)
	if syntax, ok := errors.AsType[*parse.Error](err); ok && syntax.Pos.Line == parse.EOF {
		return nil, []Fault{{File: s.File, Line: len(lines), Message: syntax.Message + ` at the end of the file; is an "end", a bracket or a quote missing?`}}
	} else if ok {
		return nil, []Fault{{File: s.File, Line: syntax.Pos.Line, Message: fmt.Sprintf("%s near %+.40q", syntax.Message, syntax.Token)}}
	}
	var (
		chunk  *lua.FunctionProto
		faults []Fault
	)
	if err == nil {
		var ok bool
		if faults, ok = prepare(s.File, tree); !ok {
			return nil, faults
		}
		chunk, err = lua.Compile(tree, s.File)
	}
	if refused, ok := errors.AsType[*lua.CompileError](err); ok {
		return nil, append(faults, Fault{File: s.File, Line: refused.Line, Message: refused.Message})
	} else if err != nil {
		return nil, append(faults, Fault{File: s.File, Message: err.Error()})
	}
	return chunk, faults
}

// For returns the handlers of an event with a subject. p may be nil.
func (p *Program) For(event Event, subject string) []Handler {
	if p == nil {
		return nil
	}
	if handlers, ok := p.byTopic[event][subject]; ok {
		return handlers
	}
	return p.byTopic[event][""]
}

// Handles reports whether [Program.For] returns any.
func (p *Program) Handles(event Event, subject string) bool { return len(p.For(event, subject)) > 0 }

// Names reports whether a handler of an event is for this very subject.
func (p *Program) Names(event Event, subject string) bool {
	return p != nil && p.byTopic[event][subject] != nil
}

// Subjects lists, in order, those that handlers of an event name.
func (p *Program) Subjects(event Event) []string {
	if p == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.byTopic[event])), func(subject string) bool { return subject == "" })
}
