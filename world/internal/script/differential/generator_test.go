package differential

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A generator expands templates. In a template, <number> stands for one of the templates of the rule "number", and
// <$number> for a variable of that kind. <+number> is a new variable, which later lines of its block may use.
// The kinds are number, string, any, list (of numbers, with no gaps), map and function.
type generator struct {
	*rand.Rand
	scope, declared []variable
	names           int
	// depth is that of the expression, and blocks that of the statement.
	depth, blocks int
	// loops counts those around the statement, within its function.
	loops              int
	inFunction, vararg bool
}

type variable struct{ kind, name string }

// opening sets all globals, as the reference runs many programs in one state.
const opening = `gn, gs, ga, gm = 2, "ab", nil, {}
local n, s, a, l, m, f = 3, "a1 b2", false, {3, 1, 2}, {x = 1}, all
`

func generate(seed int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	for _, kind := range []string{"number", "string", "any", "list", "map", "function"} {
		g.scope = append(g.scope, variable{kind, kind[:1]})
	}
	for _, kind := range []string{"number", "string", "any", "map"} {
		g.scope = append(g.scope, variable{kind, "g" + kind[:1]})
	}
	var constants strings.Builder
	if seed%8 == 0 { // an instruction has room only for a function's first 256, so the others take other code
		for i := range 230 + g.IntN(30) {
			fmt.Fprintf(&constants, "ga = %d ", 1000+i)
		}
	}
	return constants.String() + opening + g.statements(5+g.IntN(10)) + g.dump(0)
}

func (g *generator) pick(choices []string) string { return choices[g.IntN(len(choices))] }

var hole = regexp.MustCompile(`<[$+]?[a-z]+>`)

func (g *generator) expand(template string) string {
	return hole.ReplaceAllStringFunc(template, func(found string) string {
		switch name := found[1 : len(found)-1]; name[0] {
		case '$':
			return g.variable(name[1:])
		case '+':
			return g.declare(name[1:])
		default:
			return g.rule(name)
		}
	})
}

// variable prefers the newest, which are the parameters and the locals of the innermost block.
func (g *generator) variable(kind string) (name string) {
	for _, v := range g.scope {
		if v.kind == kind && (name == "" || g.IntN(2) == 0) {
			name = v.name
		}
	}
	return name
}

// declare sometimes hides a variable of the same kind.
func (g *generator) declare(kind string) string {
	g.names++
	v := variable{kind, fmt.Sprint(kind[:1], g.names)}
	if g.IntN(4) == 0 && kind != "function" {
		v.name = g.variable(kind)
	}
	g.declared = append(g.declared, v)
	return v.name
}

func (g *generator) rule(name string) string {
	switch name {
	case "block":
		return g.block()
	case "loop":
		g.loops++
		defer func() { g.loops-- }()
		return g.block()
	case "body":
		return g.body()
	case "dots":
		return map[bool]string{true: "...", false: "none()"}[g.vararg]
	case "items":
		return strings.Repeat("5, ", []int{47, 48, 49, 50, 99, 100}[g.IntN(6)])
	}
	g.depth++
	defer func() { g.depth-- }()
	if leaves, ok := leaves[name]; ok && (rules[name] == nil || g.IntN(4) < g.depth) {
		return g.expand(g.pick(leaves))
	}
	return g.expand(g.pick(rules[name]))
}

func (g *generator) statements(count int) string {
	var text strings.Builder
	for range count {
		templates := simpleStatements
		switch choice := g.IntN(10); {
		case choice < 2 && g.blocks < 3:
			templates = compoundStatements
		case choice == 2 && g.loops > 0:
			templates = loopStatements
		case choice == 3 && !g.inFunction && g.loops < 2: // which keeps the work within the budget
			templates = callStatements
		case choice > 7:
			templates = libraryStatements
		}
		text.WriteString(g.expand(g.pick(templates)) + ";\n")
		g.scope, g.declared = append(g.scope, g.declared...), nil
	}
	return text.String()
}

// block makes the variables that its statement has declared so far its own.
func (g *generator) block() string {
	outer := len(g.scope)
	g.scope, g.declared = append(g.scope, g.declared...), nil
	g.blocks++
	text := "\n" + g.statements(g.IntN(4))
	if g.IntN(3) == 0 {
		text += g.dump(outer)
	}
	g.blocks--
	g.scope = g.scope[:outer]
	return text
}

// body is the parameters and the statements of a function.
func (g *generator) body() string {
	outer := *g
	g.declared, g.inFunction, g.loops, g.vararg = nil, true, 0, g.IntN(2) == 0
	g.blocks = max(g.blocks+1, 2)
	var parameters []string
	for range g.IntN(4) {
		parameters = append(parameters, g.declare("any"))
	}
	if g.vararg {
		parameters = append(parameters, "...")
	}
	g.scope, g.declared = slices.Concat(g.scope, g.declared), nil
	text := "(" + strings.Join(parameters, ", ") + ")\n" + g.statements(g.IntN(4)) + g.expand("return <values> end")
	outer.names = g.names
	*g = outer
	return text
}

// dump prints the variables of the scope, from one on.
func (g *generator) dump(first int) string {
	var names []string
	for _, v := range g.scope[first:] {
		names = append(names, v.name)
	}
	return "out(" + strings.Join(names, ", ") + ");\n"
}
