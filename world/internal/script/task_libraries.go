package script

import (
	"bytes"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// mayChangeLibraries reports whether sources do more with a table among the globals than read its fields. If not,
// tasks on any goroutines can share those tables, which would be half of their memory. It goes by names alone, so a
// local that is called "table" counts too.
func mayChangeLibraries(sources []Source, globals *lua.LTable) bool {
	f := changeFinder{globals: globals}
	for _, s := range sources {
		tree, err := parse.Parse(bytes.NewReader(s.Text), s.File)
		f.found = f.found || err != nil
		walk(reflect.ValueOf(tree), f.visit)
	}
	return f.found
}

type changeFinder struct {
	globals *lua.LTable
	found   bool
}

func (f *changeFinder) isLibrary(e ast.Expr) bool {
	name, ok := e.(*ast.IdentExpr)
	return ok && f.globals.RawGetString(name.Value).Type() == lua.LTTable
}

func (f *changeFinder) isFieldOfLibrary(e ast.Expr) bool {
	field, ok := e.(*ast.AttrGetExpr)
	return ok && f.isLibrary(field.Object)
}

func (f *changeFinder) visit(node any) bool {
	switch n := node.(type) {
	case *ast.AssignStmt:
		f.found = f.found || slices.ContainsFunc(n.Lhs, f.isFieldOfLibrary)
	case *ast.FuncName:
		f.found = f.found || f.isFieldOfLibrary(n.Func)
	case *ast.AttrGetExpr:
		if f.isLibrary(n.Object) {
			walk(reflect.ValueOf(n.Key), f.visit)
			return false
		}
	case *ast.IdentExpr: // getmetatable gives the methods of strings
		f.found = f.found || f.isLibrary(n) || n.Value == "getmetatable"
	}
	return true
}
