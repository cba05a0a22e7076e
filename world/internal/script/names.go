package script

import (
	"bytes"
	"reflect"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// namedArgument is the argument of a function that names something in the world: its index, and a thing such as "item".
type namedArgument struct {
	index int
	thing string
}

// namedArguments has the functions of the table game that take a kind, a map or a state.
var namedArguments = map[string]namedArgument{
	"give": {1, "item"}, "take": {1, "item"}, "count": {1, "item"}, "make": {1, "item"}, "wear": {1, "item"},
	"drop":  {0, "item"},
	"items": {1, "container"}, "open_container": {1, "container"},
	"teach_recipe": {1, "recipe"}, "forget_recipe": {1, "recipe"}, "knows_recipe": {1, "recipe"},
	"quest": {1, "quest"}, "begin": {1, "quest"}, "advance": {1, "quest"},
	"knows": {1, "skill"}, "learn": {1, "skill"}, "forget": {1, "skill"}, "cast": {1, "skill"}, "cast_at": {1, "skill"},
	"add_buff": {1, "skill"}, "remove_buff": {1, "skill"},
	"stat": {1, "stat"}, "set_class": {1, "class"}, "set_faction": {1, "faction"},
	"spawn": {0, "mob"},
	"place": {0, "object"}, "objects": {3, "object"}, "set_state": {1, "state"},
	"teleport": {1, "map"}, "signal_map": {0, "map"},
	"leaderboard_submit": {0, "leaderboard"}, "leaderboard_remove": {0, "leaderboard"},
	"leaderboard_reset": {0, "leaderboard"}, "leaderboard_top": {0, "leaderboard"}, "leaderboard_read": {0, "leaderboard"},
}

// WrittenName is a name that a script writes out in a call, such as the item "bread" in game.give(id, "bread").
type WrittenName struct {
	Thing, Name string
	Line        int
}

// WrittenNames returns those of a source, in order. A source with a syntax error has none.
func WrittenNames(s Source) (names []WrittenName) {
	tree, _ := parse.Parse(bytes.NewReader(s.Text), s.File)
	walk(reflect.ValueOf(tree), func(node any) bool {
		call, ok := node.(*ast.FuncCallExpr)
		if !ok {
			return true
		}
		function, _ := gameAPI.function(call.Func)
		if argument, named := namedArguments[function]; named {
			for _, text := range writtenStrings(exprAt(call.Args, argument.index)) {
				names = append(names, WrittenName{argument.thing, text.Value, text.Line()})
			}
		}
		return true
	})
	return names
}

// writtenStrings returns the strings that an expression shows as its possible values, as in: won and "a" or "b".
func writtenStrings(expr ast.Expr) []*ast.StringExpr {
	switch e := expr.(type) {
	case *ast.StringExpr:
		return []*ast.StringExpr{e}
	case *ast.LogicalOpExpr:
		if e.Operator == "or" {
			return append(writtenStrings(e.Lhs), writtenStrings(e.Rhs)...)
		}
		return writtenStrings(e.Rhs)
	}
	return nil
}
