package syntax

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// maxDepth keeps the compiler, which is recursive, from running out of stack or time.
const maxDepth = 1000

// No script can spell the names of the locals that are added.
const (
	// gotoLocal is the first local of a function that has a "goto", so that no block begins at register 0.
	gotoLocal = "(goto)"
	spare     = "(spare)"
)

// rewriter rewrites the tree of one file.
type rewriter struct {
	visit func(ast.Expr)
	err   *Error
	depth int
	// These count what has been met so far: closures in the file, breaks in the loop and gotos in the function.
	closures, breaks, gotos int
}

func (c *rewriter) fail(at ast.PositionHolder, format string, args ...any) {
	if c.err == nil {
		c.err = &Error{max(at.Line(), 1), fmt.Sprintf(format, args...)}
	}
}

// enter reports whether a node is worth correcting. A call of leave follows either way.
func (c *rewriter) enter(node ast.PositionHolder) bool {
	c.depth++
	if c.depth > maxDepth {
		c.fail(node, "blocks or expressions are nested more than %d deep", maxDepth)
	}
	return c.err == nil
}

func (c *rewriter) leave() { c.depth-- }

// placed gives a new node the line of an old one.
func placed[T ast.PositionHolder](at ast.PositionHolder, node T) T {
	node.SetLine(at.Line())
	node.SetLastLine(max(at.Line(), at.LastLine()))
	return node
}

func declare(at ast.PositionHolder, names []string, values ...ast.Expr) ast.Stmt {
	return placed(at, &ast.LocalAssignStmt{Names: names, Exprs: values})
}

// body corrects the statements of a function or a file.
func (c *rewriter) body(block []ast.Stmt) []ast.Stmt {
	outer := c.gotos
	c.gotos = 0
	c.block(block)
	if c.gotos > 0 {
		block = slices.Insert(block, 0, declare(block[0], []string{gotoLocal}))
	}
	c.gotos = outer
	return block
}

func (c *rewriter) block(block []ast.Stmt) {
	for i := range block {
		block[i] = c.statement(block[i])
	}
}

func (c *rewriter) statement(statement ast.Stmt) ast.Stmt {
	defer c.leave()
	if !c.enter(statement) {
		return statement
	}
	switch s := statement.(type) {
	case *ast.AssignStmt:
		return c.assignment(s)
	case *ast.LocalAssignStmt:
		c.list(s.Exprs)
		// The compiler takes "local f = function" for "local function f", in which f is the new local. Only the second
		// has a last line, and a further value keeps the first from looking like it.
		if len(s.Exprs) == 1 && is[*ast.FunctionExpr](s.Exprs[0]) && s.LastLine() == 0 {
			s.Exprs = append(s.Exprs, placed(s, &ast.NilExpr{}))
		}
	case *ast.FuncCallStmt:
		s.Expr = c.expression(s.Expr)
	case *ast.DoBlockStmt:
		c.block(s.Stmts)
	case *ast.WhileStmt:
		if !is[*ast.TrueExpr](s.Condition) {
			s.Condition = condition(c.expression(s.Condition))
		}
		s.Stmts = c.loop(s, s.Stmts)
	case *ast.RepeatStmt:
		s.Stmts, s.Condition = c.loop(s, s.Stmts), condition(c.expression(s.Condition))
	case *ast.IfStmt:
		s.Condition = condition(c.expression(s.Condition))
		c.block(s.Then)
		c.block(s.Else)
	case *ast.NumberForStmt:
		s.Init, s.Limit, s.Step, s.Stmts = c.bound(s.Init), c.bound(s.Limit), c.bound(s.Step), c.loop(s, s.Stmts)
	case *ast.GenericForStmt:
		// The compiler fills the loop's three hidden locals rightly only from the call of a plain name.
		c.list(s.Exprs)
		if first, _ := s.Exprs[0].(*ast.FuncCallExpr); len(s.Exprs) > 1 || !isMany(s.Exprs[0]) || first == nil ||
			!is[*ast.IdentExpr](first.Func) {
			s.Exprs = []ast.Expr{pass(s, s.Exprs...)}
		}
		s.Stmts = c.loop(s, s.Stmts)
	case *ast.FuncDefStmt:
		s.Name.Func, s.Name.Receiver = c.expression(s.Name.Func), c.expression(s.Name.Receiver)
		c.expression(s.Func)
	case *ast.ReturnStmt:
		c.list(s.Exprs)
	case *ast.BreakStmt:
		c.breaks++
	case *ast.GotoStmt:
		c.gotos++
	}
	return statement
}

// bound corrects the start, limit or step of a "for", which may be a string.
func (c *rewriter) bound(e ast.Expr) ast.Expr {
	e = c.expression(e)
	if e == nil || is[*ast.NumberExpr](e) {
		return e
	}
	return call(e, Bound, e)
}

// loop corrects the body of a loop.
func (c *rewriter) loop(at ast.Stmt, block []ast.Stmt) []ast.Stmt {
	closures, outer := c.closures, c.breaks
	c.breaks = 0
	c.block(block)
	breaks := c.breaks > 0
	c.breaks = outer
	switch {
	case breaks && c.closures > closures:
		// A "break" frees the locals that closures hold only if a closure has been seen to hold one of the loop's own.
		use := placed(at, &ast.ReturnStmt{Exprs: []ast.Expr{name(at, spare)}})
		closure := placed(at, &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{use}})
		never := &ast.IfStmt{Condition: placed(at, &ast.FalseExpr{})}
		never.Then = []ast.Stmt{declare(at, []string{"(never)"}, closure)}
		return slices.Insert(block, 0, declare(at, []string{spare}), ast.Stmt(placed(at, never)))
	case len(block) > 0 && mayBeginWithJump(block[0]):
		return slices.Insert(block, 0, declare(at, []string{spare}))
	}
	return block
}

// mayBeginWithJump is needed because the compiler miscompiles a backward jump whose target is another jump.
func mayBeginWithJump(statement ast.Stmt) bool {
	switch s := statement.(type) {
	case *ast.DoBlockStmt:
		return len(s.Stmts) == 0 || mayBeginWithJump(s.Stmts[0])
	case *ast.BreakStmt, *ast.WhileStmt, *ast.LabelStmt:
		return true
	}
	return false
}

// condition turns the constants of a condition into comparisons, so that it never begins with a jump.
func condition(e ast.Expr) ast.Expr {
	if truth, known := truthOf(e); known {
		one, operator := placed(e, &ast.NumberExpr{Value: "1"}), "~="
		if truth {
			operator = "=="
		}
		return placed(e, &ast.RelationalOpExpr{Operator: operator, Lhs: one, Rhs: one})
	}
	switch e := e.(type) {
	case *ast.UnaryNotOpExpr:
		e.Expr = condition(e.Expr)
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = condition(e.Lhs), condition(e.Rhs)
	}
	return e
}

// assignment computes all into fresh locals before it assigns any, unless the compiler is known to get it right. Left
// to itself, the compiler works in the register of the local that is assigned, while its old value is still needed.
func (c *rewriter) assignment(s *ast.AssignStmt) ast.Stmt {
	for _, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			c.visit(field)
			field.Object, field.Key = c.expression(field.Object), c.expression(field.Key)
		}
	}
	c.list(s.Rhs)
	if target, value := s.Lhs[0], s.Rhs[0]; len(s.Lhs) == 1 && len(s.Rhs) == 1 {
		inPlace := is[*ast.LogicalOpExpr](value) || is[*ast.FuncCallExpr](value) || is[*ast.Comma3Expr](value)
		if !inPlace || !is[*ast.IdentExpr](target) {
			return assign(target, value)
		}
	}
	var (
		block  []ast.Stmt
		values []string
	)
	hold := func(e ast.Expr) ast.Expr {
		local := "(held " + strconv.Itoa(len(block)) + ")"
		block = append(block, declare(e, []string{local}, single(e)))
		return name(e, local)
	}
	for i, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			field.Object = hold(field.Object)
			if !is[*ast.StringExpr](field.Key) {
				field.Key = hold(field.Key)
			}
		}
		values = append(values, "(value "+strconv.Itoa(i)+")")
	}
	block = append(block, declare(s, values, s.Rhs...))
	for i, target := range slices.Backward(s.Lhs) {
		block = append(block, assign(target, name(target, values[i])))
	}
	return placed(s, &ast.DoBlockStmt{Stmts: block})
}

// assign leaves a variable or a named field to the interpreter, and sets any other key by a call.
func assign(target, value ast.Expr) ast.Stmt {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		plain := is[*ast.IdentExpr](field.Object) || is[*ast.AttrGetExpr](field.Object)
		if !plain || !is[*ast.StringExpr](field.Key) {
			return placed(target, &ast.FuncCallStmt{Expr: call(target, Set, field.Object, field.Key, value)})
		}
	}
	return placed(target, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{value}})
}
