package syntax

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/tickhold/tickhold/world/internal/script/number"
)

// maxItems is how many items a constructor may list. The compiler numbers them wrongly after 25,550.
const maxItems = 25_000

func is[T ast.Expr](e ast.Expr) bool {
	_, ok := e.(T)
	return ok
}

func name(at ast.PositionHolder, text string) ast.Expr {
	return placed(at, &ast.IdentExpr{Value: text})
}

// isMany reports whether e gives any number of values when it is the last of a list.
func isMany(e ast.Expr) bool {
	call, isCall := e.(*ast.FuncCallExpr)
	dots, isDots := e.(*ast.Comma3Expr)
	return isCall && !call.AdjustRet || isDots && !dots.AdjustRet
}

// truthOf returns whether a constant counts as true.
func truthOf(e ast.Expr) (truth, known bool) {
	_, known = e.(ast.ConstExpr)
	return !is[*ast.NilExpr](e) && !is[*ast.FalseExpr](e), known
}

// single puts e in brackets.
func single(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
	return e
}

// call calls an operator with one value for each argument, and gives one value.
func call(at ast.PositionHolder, operator Operator, args ...ast.Expr) *ast.FuncCallExpr {
	// To load the function takes an instruction, and so does each constant. Variables may all share one.
	constants, variables := 0, 0
	for _, arg := range args {
		if is[ast.ConstExpr](single(arg)) {
			constants++
		} else if is[*ast.IdentExpr](arg) {
			variables = 1
		}
	}
	overhead := strconv.Itoa(min(1+constants+variables, maxOverhead))
	function := placed(at, &ast.StringExpr{Value: operatorMark + overhead + string(operator)})
	return placed(at, &ast.FuncCallExpr{Func: function, Args: args, AdjustRet: true})
}

func pass(at ast.PositionHolder, values ...ast.Expr) ast.Expr {
	e := call(at, Pass)
	e.Args, e.AdjustRet = values, false
	return e
}

func (c *rewriter) list(list []ast.Expr) {
	for i := range list {
		list[i] = c.expression(list[i])
	}
}

// metered wraps a multi-value "..." in a call, because a single instruction could copy thousands of values.
func metered(last ast.Expr) ast.Expr {
	if is[*ast.Comma3Expr](last) && isMany(last) {
		return pass(last, last)
	}
	return last
}

func (c *rewriter) expression(expression ast.Expr) ast.Expr {
	if expression == nil {
		return nil
	}
	defer c.leave()
	if !c.enter(expression) {
		return expression
	}
	c.visit(expression)
	switch e := expression.(type) {
	case *ast.NumberExpr:
		n, ok := number.Parse(e.Value)
		if !ok {
			c.fail(e, "malformed number near %+.40q", e.Value)
		}
		e.Value = strconv.FormatFloat(n, 'e', -1, 64) // the compiler reads 0010 as octal, and 1e999 as NaN
	case *ast.StringExpr:
		if strings.HasPrefix(e.Value, operatorMark) {
			c.fail(e, "a string cannot begin with %q", operatorMark)
		}
	case *ast.AttrGetExpr:
		e.Object, e.Key = c.expression(e.Object), c.expression(e.Key)
		if !is[*ast.StringExpr](e.Key) {
			return call(e, Get, e.Object, e.Key)
		}
	case *ast.TableExpr:
		return c.constructor(e)
	case *ast.FuncCallExpr:
		e.Func, e.Receiver = c.expression(e.Func), c.expression(e.Receiver)
		c.list(e.Args)
		if len(e.Args) > 0 {
			e.Args[len(e.Args)-1] = metered(e.Args[len(e.Args)-1])
		}
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = c.expression(e.Lhs), c.expression(e.Rhs)
		if truth, known := truthOf(e.Lhs); known && truth == (e.Operator == "or") { // or it would begin with a jump
			return e.Lhs
		} else if known {
			return single(e.Rhs)
		}
	case *ast.RelationalOpExpr:
		e.Lhs, e.Rhs = c.expression(e.Lhs), c.expression(e.Rhs)
	case *ast.StringConcatOpExpr:
		return c.concatenation(e)
	case *ast.ArithmeticOpExpr:
		e.Lhs, e.Rhs = c.expression(e.Lhs), c.expression(e.Rhs)
		if !isExact(e) {
			return call(e, Operator(e.Operator), e.Lhs, e.Rhs)
		}
	case *ast.UnaryMinusOpExpr:
		e.Expr = c.expression(e.Expr)
	case *ast.UnaryNotOpExpr:
		e.Expr = c.expression(e.Expr)
	case *ast.UnaryLenOpExpr:
		return call(e, Length, c.expression(e.Expr))
	case *ast.FunctionExpr:
		c.closures++
		e.Stmts = c.body(e.Stmts)
	}
	return expression
}

// isExact reports whether the interpreter is sure to compute e as Lua 5.1 does. It has another % and ^, and it turns
// a result of -0 into 0.
func isExact(e *ast.ArithmeticOpExpr) bool {
	right, isNumber := e.Rhs.(*ast.NumberExpr)
	switch Operator(e.Operator) {
	case Add:
		return neverMinusZero(e.Lhs) || neverMinusZero(e.Rhs)
	case Subtract:
		return neverMinusZero(e.Lhs) || isNumber && right.Value[0] != '0'
	case Multiply, Divide:
		return isNumber && is[*ast.NumberExpr](e.Lhs)
	}
	return false
}

// neverMinusZero takes a corrected expression, in which all arithmetic that is left is exact.
func neverMinusZero(e ast.Expr) bool { return is[*ast.NumberExpr](e) || is[*ast.ArithmeticOpExpr](e) }

// concatenation makes one call of a whole chain of "..".
func (c *rewriter) concatenation(e *ast.StringConcatOpExpr) ast.Expr {
	parts := []ast.Expr{c.expression(e.Lhs), c.expression(e.Rhs)}
	if rest, ok := parts[1].(*ast.FuncCallExpr); ok && is[*ast.StringConcatOpExpr](e.Rhs) {
		parts = append(parts[:1], rest.Args...)
	}
	return call(e, Concat, parts...)
}

// constructor corrects "{ }". The compiler stores items in batches, and stores the wrong ones when a field with a key
// follows a full batch, or ends the table with a call, and when "..." or a call begins a batch.
func (c *rewriter) constructor(e *ast.TableExpr) ast.Expr {
	var (
		fields     []*ast.Field
		items      int
		rest       []ast.Expr // an item that gives any number of values, if it is left to Finish
		unfinished bool
	)
	for i, field := range e.Fields {
		field.Key, field.Value = c.expression(field.Key), c.expression(field.Value)
		batchIsFull := items > 0 && items%lua.FieldsPerFlush == 0
		switch {
		case field.Key != nil:
			single(field.Value)
			if !is[*ast.StringExpr](field.Key) {
				field.Key, unfinished = call(field.Key, Key, field.Key), true
			}
			if batchIsFull { // so the batch's last item waits until after this field
				last := fields[len(fields)-1]
				fields[len(fields)-1], field = field, last
			}
		case i < len(e.Fields)-1 || !isMany(field.Value):
			single(field.Value)
			items++
		case batchIsFull:
			rest, unfinished = []ast.Expr{field.Value}, true
			continue
		default:
			field.Value = metered(field.Value)
		}
		fields = append(fields, field)
	}
	e.Fields = fields
	if items > maxItems {
		c.fail(e, "a table is written with more than %d items; split it", maxItems)
	}
	if !unfinished {
		return e
	}
	finish := call(e, Finish, e)
	finish.Args = append(finish.Args, rest...)
	return finish
}
