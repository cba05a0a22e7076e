package script

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/tickhold/tickhold/world/internal/script/syntax"
	"github.com/tickhold/tickhold/world/internal/script/table"
	"github.com/tickhold/tickhold/world/suggest"
)

// inspection is what a file's expressions show before it runs.
type inspection struct {
	api  *API
	file string
	// faults has the uses of functions that the API does not have.
	faults   []Fault
	required []requirement
}

// requirement is a call of require with a name that is written out.
type requirement struct {
	name string
	line int
}

func isName(e ast.Expr, name string) bool {
	ident, ok := e.(*ast.IdentExpr)
	return ok && ident.Value == name
}

func (in *inspection) visit(expression ast.Expr) {
	switch e := expression.(type) {
	case *ast.AttrGetExpr:
		if name, ok := in.api.function(e); ok && !slices.Contains(in.api.Functions, name) {
			message := "there is no " + in.api.table + "." + name + suggest.Hint(name, in.api.Functions)
			in.faults = append(in.faults, warning(in.file, e.Line(), message))
		}
	case *ast.FuncCallExpr:
		if isName(e.Func, "require") && len(e.Args) > 0 {
			if name, ok := e.Args[0].(*ast.StringExpr); ok {
				in.required = append(in.required, requirement{name.Value, e.Line()})
			}
		}
	}
}

func warning(file string, line int, message string) Fault {
	return Fault{File: file, Line: line, Message: message, Warning: true}
}

func quoted(name string) string { return fmt.Sprintf("%.100q", name) }

// unavailable lists the globals of standard Lua that scripts do not get.
var unavailable = []string{
	"_G", "collectgarbage", "coroutine", "debug", "dofile", "getfenv", "io", "load", "loadfile", "loadstring", "module",
	"os", "package", "setfenv", "xpcall",
}

// maxSuggestions is how many unknown globals are compared with every known one, in search of what was meant.
const maxSuggestions = 50

// unknownGlobals finds the names that are read, and that nothing ever sets.
func (p *Program) unknownGlobals() (faults []Fault) {
	var given []string
	for name := range table.Keyed(p.newVM(Host{}).root.G.Global) {
		given = append(given, name.String())
	}
	known, suggestions := slices.Clone(given), 0
	p.eachGlobal(lua.OP_SETGLOBAL, func(name string, _ frame) { known = append(known, name) })
	p.eachGlobal(lua.OP_GETGLOBAL, func(name string, at frame) {
		_, isSet := p.globals[name]
		switch {
		case isSet || slices.Contains(given, name):
		case slices.Contains(unavailable, name):
			message := name + " is not available to scripts, which must be repeatable and bounded"
			faults = append(faults, warning(at.File, at.Line, message))
		case suggestions == maxSuggestions:
			faults = append(faults, warning(at.File, at.Line, fmt.Sprintf("no script sets %q", name)))
		default:
			suggestions++
			message := fmt.Sprintf("no script sets %q%s", name, suggest.Hint(name, known))
			faults = append(faults, warning(at.File, at.Line, message))
		}
	})
	return faults
}

// findGlobals notes where each global is first set.
func (p *Program) findGlobals() {
	p.globals = map[string]frame{}
	p.eachGlobal(lua.OP_SETGLOBAL, func(name string, at frame) {
		if _, known := p.globals[name]; !known {
			p.globals[name] = at
		}
	})
}

// placeOf returns where a global is first set. For one of the library, it returns the first file.
func (p *Program) placeOf(global string) frame {
	if at, ok := p.globals[global]; ok || len(p.chunks) == 0 {
		return at
	}
	return frame{File: p.chunks[0].SourceName}
}

func (p *Program) eachGlobal(opcode int, visit func(name string, at frame)) {
	for _, chunk := range slices.Concat(p.chunks, p.modules) {
		for f := range syntax.Functions(chunk) {
			for name, line := range syntax.Globals(f, opcode) {
				visit(name, frame{File: f.SourceName, Line: line})
			}
		}
	}
}
