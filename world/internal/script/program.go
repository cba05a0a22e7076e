package script

import (
	"maps"
	"regexp"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Functions lists the functions of the table game, as Annotations declares them.
func Functions() []string { return slices.Clone(gameAPI.Functions) }

var gameAPI = NewAPI("game", Annotations, "the world")

// API is the table of functions that a host gives its scripts.
type API struct {
	Functions []string
	table     string
	values    []*lua.LFunction // of Functions; all VMs share them
	folder    string
}

// NewAPI returns the functions that annotations declare in a table. Messages use folder for where require looks.
func NewAPI(table, annotations, folder string) *API {
	api := &API{table: table, folder: folder}
	for _, match := range regexp.MustCompile(`(?m)^function `+table+`\.(\w+)`).FindAllStringSubmatch(annotations, -1) {
		name := match[1]
		if slices.Contains(api.Functions, name) { // each part of the annotations adds to game.on
			continue
		}
		api.Functions = append(api.Functions, name)
		api.values = append(api.values, builtin(func(c call) int { return c.vm.callHost(c.LState, name) }).function())
	}
	return api
}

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
	// Warning marks a mistake in code that may never run.
	Warning bool
	// Traceback has a line for each call that was under way, from the innermost out.
	Traceback string
}

// Program is a world's scripts. It never changes.
type Program struct {
	// Handlers is in the order that they are called.
	Handlers []Handler

	api *API
	// chunks is the files that a VM runs when it starts, and modules those that are only required.
	chunks, modules []*lua.FunctionProto
	// files has both by the key of their path. It has nil for one that does not compile.
	files map[string]*lua.FunctionProto
	// compileFile adds a file to files if the world has it. Only [Compile] can do that, and afterwards it is nil.
	compileFile func(path string) (found bool)
	globals     map[string]frame
	// byTopic has the handlers of each subject that any names, and under "" those of the rest.
	byTopic map[Event]map[string][]Handler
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

// Names reports whether a handler of an event names this subject explicitly.
func (p *Program) Names(event Event, subject string) bool {
	return p != nil && p.byTopic[event][subject] != nil
}

// Subjects lists, in order, the subjects that handlers of an event name.
func (p *Program) Subjects(event Event) []string {
	if p == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.byTopic[event])), func(subject string) bool {
		return subject == ""
	})
}
