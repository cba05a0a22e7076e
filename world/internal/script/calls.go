package script

import (
	"bytes"
	"reflect"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/tickhold/tickhold/world/internal/fold"
)

// Calls is what scripts may ask of the table game, as far as their text shows. Where the text leaves it
// open, as with a name that is computed, everything is taken to be possible. The zero value has no calls.
type Calls struct {
	// anything is set if the table is used other than as game.name.
	anything bool
	called   map[string]bool
	anyName  map[string]bool    // by function
	names    map[[2]string]bool // by function and name
}

// May reports whether a script may call a function of the table game.
func (c Calls) May(function string) bool { return c.anything || c.called[function] }

// MayName reports whether a script may call a function with a name, which is in the form of [fold.Key].
func (c Calls) MayName(function, name string) bool {
	return c.anything || c.anyName[function] || c.names[[2]string{function, name}]
}

// callFinder gathers what [FindCalls] needs from syntax trees.
type callFinder struct {
	Calls
	arguments map[string][]ast.Expr // by function: the names that it is called with
	// values has all that is assigned to the variables of each name, in any scope. Nil is a value that is not known.
	values map[string][]ast.Expr
}

// FindCalls reads sources that [Compile] has accepted.
func FindCalls(sources []Source) Calls {
	f := callFinder{
		Calls:     Calls{called: map[string]bool{}, anyName: map[string]bool{}, names: map[[2]string]bool{}},
		arguments: map[string][]ast.Expr{},
		values:    map[string][]ast.Expr{},
	}
	for _, s := range sources {
		tree, err := parse.Parse(bytes.NewReader(s.Text), s.File)
		f.anything = f.anything || err != nil
		walk(reflect.ValueOf(tree), f.visit)
	}
	for function, arguments := range f.arguments {
		f.resolve(function, arguments)
	}
	return f.Calls
}

// walk shows visit each node of a syntax tree, and the parts of those for which it reports true.
func walk(v reflect.Value, visit func(node any) bool) {
	if v.Kind() == reflect.Pointer && !v.IsNil() && !visit(v.Interface()) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		walk(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			walk(v.Field(i), visit)
		}
	}
}

// visit takes note of a node, and reports whether its parts are still to be visited.
func (f *callFinder) visit(node any) bool {
	switch n := node.(type) {
	case *ast.FuncCallExpr:
		if function, ok := gameAPI.function(n.Func); ok {
			f.called[function] = true
			if argument, named := namedArguments[function]; named {
				f.arguments[function] = append(f.arguments[function], exprAt(n.Args, argument.index))
			}
			walk(reflect.ValueOf(n.Args), f.visit)
			return false
		}
	case *ast.AttrGetExpr:
		if function, ok := gameAPI.function(n); ok { // it is kept or passed on, and called elsewhere
			f.called[function], f.anyName[function] = true, true
			return false
		}
	case *ast.IdentExpr:
		f.anything = f.anything || n.Value == "game"
	case *ast.LocalAssignStmt:
		f.assign(n.Names, n.Exprs)
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			if variable, ok := target.(*ast.IdentExpr); ok {
				f.values[variable.Value] = append(f.values[variable.Value], exprAt(n.Rhs, i))
			}
		}
	case *ast.ParList:
		f.assign(n.Names, nil)
	case *ast.GenericForStmt:
		f.assign(n.Names, nil)
	case *ast.NumberForStmt:
		f.assign([]string{n.Name}, nil)
	}
	return true
}

func (f *callFinder) assign(variables []string, values []ast.Expr) {
	for i, variable := range variables {
		f.values[variable] = append(f.values[variable], exprAt(values, i))
	}
}

// resolve finds the strings that some expressions may have as their value.
func (f *callFinder) resolve(function string, pending []ast.Expr) {
	seen := map[string]bool{}
	for i := 0; i < len(pending); i++ {
		switch e := pending[i].(type) {
		case *ast.StringExpr:
			f.names[[2]string{function, fold.Key(e.Value)}] = true
		case *ast.NilExpr, *ast.FalseExpr:
		case *ast.LogicalOpExpr:
			if e.Operator == "or" { // the left of an "and" is its value only when that is nil or false
				pending = append(pending, e.Lhs)
			}
			pending = append(pending, e.Rhs)
		case *ast.IdentExpr:
			if !seen[e.Value] {
				pending, seen[e.Value] = append(pending, f.values[e.Value]...), true
			}
			if len(f.values[e.Value]) == 0 { // as with "self", which no statement sets
				f.anyName[function] = true
			}
		default:
			f.anyName[function] = true
		}
	}
}

// function returns the name in an expression such as game.name.
func (api *API) function(expr ast.Expr) (name string, ok bool) {
	if field, _ := expr.(*ast.AttrGetExpr); field != nil && isName(field.Object, api.table) {
		if key, ok := field.Key.(*ast.StringExpr); ok {
			return key.Value, true
		}
	}
	return "", false
}

func exprAt(list []ast.Expr, i int) ast.Expr {
	if i < len(list) {
		return list[i]
	}
	return nil
}
