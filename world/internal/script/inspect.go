package script

import (
	"fmt"
	"iter"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/tickhold/tickhold/world/tomlfile"
)

// concatName is the global that ".." becomes a call of. No script can spell it.
const concatName = "(concat)"

// prepare turns each ".." in a tree into a call that is metered, and finds the calls of
// functions that the API does not have.
func prepare(file string, tree []ast.Stmt) (faults []Fault, ok bool) {
	if line := tooDeep(reflect.ValueOf(tree), 0); line != 0 {
		return []Fault{{File: file, Line: line, Message: fmt.Sprintf("blocks or expressions are nested more than %d deep", maxTreeDepth)}}, false
	}
	rewrite(reflect.ValueOf(tree), func(expr ast.Expr) ast.Expr {
		switch e := expr.(type) {
		case *ast.StringConcatOpExpr:
			name := &ast.IdentExpr{ExprBase: e.ExprBase, Value: concatName}
			return &ast.FuncCallExpr{ExprBase: e.ExprBase, Func: name, Args: []ast.Expr{e.Lhs, e.Rhs}, AdjustRet: true}
		case *ast.AttrGetExpr:
			table, _ := e.Object.(*ast.IdentExpr)
			if key, _ := e.Key.(*ast.StringExpr); table != nil && key != nil && table.Value == "game" && !slices.Contains(functions, key.Value) {
				faults = append(faults, Fault{file, e.Line(), "there is no game." + key.Value + tomlfile.Suggest(key.Value, functions), true})
			}
		}
		return expr
	})
	return faults, true
}

// maxTreeDepth keeps the compiler, which is recursive, from running out of stack or time.
const maxTreeDepth = 1000

// tooDeep returns the first line under v that is nested beyond maxTreeDepth, or 0.
func tooDeep(v reflect.Value, depth int) (line int) {
	if v.Kind() == reflect.Interface && !v.IsNil() {
		if node, ok := v.Interface().(ast.PositionHolder); ok && depth == maxTreeDepth {
			return max(node.Line(), 1)
		}
		depth++
	}
	for part := range parts(v) {
		if line = tooDeep(part, depth); line != 0 {
			break
		}
	}
	return line
}

// parts yields what a part of a tree holds.
func parts(v reflect.Value) iter.Seq[reflect.Value] {
	return func(yield func(reflect.Value) bool) {
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			yield(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				if !yield(v.Index(i)) {
					return
				}
			}
		case reflect.Struct:
			for i := range v.NumField() {
				if !yield(v.Field(i)) {
					return
				}
			}
		}
	}
}

// rewrite replaces every expression under v, from the leaves up.
func rewrite(v reflect.Value, replace func(ast.Expr) ast.Expr) {
	for part := range parts(v) {
		rewrite(part, replace)
	}
	if v.Kind() == reflect.Interface && v.Type() == reflect.TypeFor[ast.Expr]() && !v.IsNil() {
		v.Set(reflect.ValueOf(replace(v.Interface().(ast.Expr))))
	}
}

// withheld is the globals of standard Lua that scripts do not get.
var withheld = []string{"_G", "collectgarbage", "coroutine", "debug", "dofile", "getfenv", "io", "load", "loadfile", "loadstring", "module", "os", "package", "require", "setfenv", "xpcall"}

// maxSuggestions is how many unknown globals are compared with every known one, in search of what was meant.
const maxSuggestions = 50

// unknownGlobals finds the names that are read, and that nothing ever sets.
func unknownGlobals(chunks []*lua.FunctionProto, given *lua.LTable) (faults []Fault) {
	var known []string
	for name, _ := given.Next(lua.LNil); name != lua.LNil; name, _ = given.Next(name) {
		known = append(known, name.String())
	}
	eachGlobal(chunks, lua.OP_SETGLOBAL, func(name, _ string, _ int) { known = append(known, name) })
	isKnown, suggestions := map[string]bool{}, 0
	for _, name := range known {
		isKnown[name] = true
	}
	eachGlobal(chunks, lua.OP_GETGLOBAL, func(name, file string, line int) {
		switch {
		case isKnown[name]:
		case slices.Contains(withheld, name):
			faults = append(faults, Fault{file, line, name + " is not available to scripts, which must be repeatable and bounded", true})
		case suggestions == maxSuggestions:
			faults = append(faults, Fault{file, line, fmt.Sprintf("no script sets %q", name), true})
		default:
			suggestions++
			faults = append(faults, Fault{file, line, fmt.Sprintf("no script sets %q%s", name, tomlfile.Suggest(name, known)), true})
		}
	})
	return faults
}

func eachGlobal(functions []*lua.FunctionProto, opcode int, visit func(name, file string, line int)) {
	const opcodeShift, constantMask = 26, 1<<18 - 1
	for _, f := range functions {
		for pc, instruction := range f.Code {
			if constant := int(instruction & constantMask); int(instruction>>opcodeShift) == opcode && constant < len(f.Constants) {
				visit(f.Constants[constant].String(), f.SourceName, f.DbgSourcePositions[pc])
			}
		}
		eachGlobal(f.FunctionPrototypes, opcode, visit)
	}
}
