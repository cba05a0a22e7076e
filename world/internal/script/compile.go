package script

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"github.com/tickhold/tickhold/world/internal/fold"
	"github.com/tickhold/tickhold/world/internal/script/syntax"
)

// compiler gathers a program and its faults.
type compiler struct {
	*Program
	find        Finder
	faults      []Fault
	inspections []*inspection
	sources     []Source
	broken      bool // a file does not compile
}

// newCompiler compiles sources, but not yet the files that they require.
func newCompiler(api *API, sources []Source, find Finder) *compiler {
	c := &compiler{Program: &Program{api: api, files: map[string]*lua.FunctionProto{}}, find: find}
	for _, s := range sources {
		c.chunks = append(c.chunks, c.add(s))
	}
	c.compileFile = c.addModule
	return c
}

// Compile compiles sources and the files that they require, and runs them once to learn their handlers. The program is
// nil if any fault is more than a warning. With a nil find, sources can require only each other.
func Compile(sources []Source, find Finder) (*Program, []Fault) {
	c := newCompiler(gameAPI, sources, find)
	p, missing := c.Program, c.addRequired()
	if c.broken {
		return nil, c.faults // the other files may need what a broken file defines
	}
	vm := p.newVM(Host{})
	failed := vm.load()
	missing = append(missing, c.addRequired()...)
	p.compileFile = nil
	p.findGlobals()
	if full := vm.checkMemory(); full != nil {
		failed = append(failed, *full)
	}
	faults := slices.Concat(c.faults, p.unknownGlobals())
	reported := map[frame]bool{}
	for _, f := range slices.Concat(failed, missing) { // a file that fails does so for each that requires it
		if at := (frame{File: f.File, Line: f.Line}); !reported[at] {
			faults, reported[at] = append(faults, f), true
		}
	}
	if failed != nil || c.broken {
		return nil, faults
	}
	p.Handlers = vm.handlers
	for _, h := range p.Handlers {
		p.index(h)
	}
	return p, faults
}

// index puts h last in each list of its event's handlers that it belongs to.
func (p *Program) index(h Handler) {
	if p.byTopic == nil {
		p.byTopic = map[Event]map[string][]Handler{}
	}
	if p.byTopic[h.Event] == nil {
		p.byTopic[h.Event] = map[string][]Handler{}
	}
	bySubject := p.byTopic[h.Event]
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

// addRequired adds the files that are required by names that are written out, as a handler may be the first to ask for
// one. It returns a warning for each that the world lacks.
func (c *compiler) addRequired() (missing []Fault) {
	for ; len(c.inspections) > 0; c.inspections = c.inspections[1:] {
		in := c.inspections[0]
		for _, r := range in.required {
			if c.module(r.name) == nil {
				missing = append(missing, warning(in.file, r.line, c.api.missingModule(r.name)))
			}
		}
	}
	return missing
}

func (c *compiler) addModule(path string) (found bool) {
	if c.find == nil {
		return false
	}
	source, found := c.find(path)
	if !found {
		return false
	}
	if chunk := c.add(source); chunk != nil {
		c.modules = append(c.modules, chunk)
	}
	return true
}

// add compiles a file, or notes why it cannot and returns nil.
func (c *compiler) add(s Source) *lua.FunctionProto {
	c.sources = append(c.sources, s)
	in := &inspection{api: c.api, file: s.File}
	chunk, line, message := compile(s, in)
	c.faults = append(c.faults, in.faults...)
	if chunk == nil {
		c.faults, c.broken = append(c.faults, Fault{File: s.File, Line: line, Message: message}), true
	}
	c.files[fold.Key(s.File)], c.inspections = chunk, append(c.inspections, in)
	return chunk
}

// compile returns a file's code, or the line and the reason why it has none.
func compile(s Source, in *inspection) (chunk *lua.FunctionProto, line int, message string) {
	lines := bytes.Split(s.Text, []byte("\n"))
	if at := slices.IndexFunc(lines, func(line []byte) bool { return !utf8.Valid(line) }); at >= 0 {
		return nil, at + 1, "the text is not UTF-8; save the file in that encoding"
	}
	tree, err := parse.Parse(bytes.NewReader(s.Text), s.File)
	if wrong, ok := errors.AsType[*parse.Error](err); ok && wrong.Pos.Line == parse.EOF {
		return nil, len(lines), wrong.Message + ` at the end of the file; is an "end", a bracket or a quote missing?`
	} else if ok {
		hint := foreignSyntaxHint(lines, wrong.Pos.Line)
		return nil, wrong.Pos.Line, fmt.Sprintf("%s near %+.40q%s", wrong.Message, wrong.Token, hint)
	}
	if err == nil {
		chunk, err = syntax.Compile(s.File, tree, linkOperator, in.visit)
	}
	if refused, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, refused.Line, refused.Message
	} else if err != nil {
		return nil, 0, err.Error()
	}
	return chunk, 0, ""
}
