// Package formula is the arithmetic that a world's files can hold, such as "100 / (100 + armour)".
package formula

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"math"
	"strconv"
	"strings"
)

// Formula works out a number from the values of its variables.
type Formula func(variables []float64) float64

// Resolver returns the index of a variable, or why there is none.
type Resolver func(name string) (int, error)

var operators = map[token.Token]func(a, b float64) float64{
	token.ADD: func(a, b float64) float64 { return a + b },
	token.SUB: func(a, b float64) float64 { return a - b },
	token.MUL: func(a, b float64) float64 { return a * b },
	token.QUO: divide,
}

var (
	ofOne = map[string]func(float64) float64{"floor": math.Floor, "sqrt": func(a float64) float64 {
		return math.Sqrt(max(a, 0))
	}}
	ofTwo = map[string]func(a, b float64) float64{"min": math.Min, "max": math.Max}
)

var errSyntax = errors.New(
	"a formula has only numbers, names, + - * /, brackets, min(a, b), max(a, b), floor(a) and sqrt(a)")

// divide makes a division by 0 give 0, so that no stat is ever infinite.
func divide(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// Parse compiles a formula.
func Parse(text string, resolve Resolver) (Formula, error) {
	if strings.Contains(text, "//") || strings.Contains(text, "/*") { // the parser would skip these as comments
		return nil, errSyntax
	}
	// In upper case, no name is one of the parser's keywords, such as "range".
	tree, err := parser.ParseExpr(strings.ToUpper(strings.Join(strings.Fields(text), " ")))
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return nil, fmt.Errorf("it cannot be read from character %d on; %w", list[0].Pos.Column, errSyntax)
	}
	return resolve.compile(tree)
}

func (resolve Resolver) compile(node ast.Expr) (Formula, error) {
	switch node := node.(type) {
	case *ast.ParenExpr:
		return resolve.compile(node.X)
	case *ast.BasicLit:
		if n, err := strconv.ParseFloat(node.Value, 64); err == nil {
			return func([]float64) float64 { return n }, nil
		}
	case *ast.Ident:
		index, err := resolve(strings.ToLower(node.Name))
		return func(variables []float64) float64 { return variables[index] }, err
	case *ast.UnaryExpr:
		if node.Op == token.SUB || node.Op == token.ADD {
			return resolve.binary(operators[node.Op], &ast.BasicLit{Value: "0"}, node.X)
		}
	case *ast.BinaryExpr:
		if operators[node.Op] != nil {
			return resolve.binary(operators[node.Op], node.X, node.Y)
		}
	case *ast.CallExpr:
		return resolve.call(node)
	}
	return nil, errSyntax
}

func (resolve Resolver) binary(operate func(a, b float64) float64, left, right ast.Expr) (Formula, error) {
	a, err := resolve.compile(left)
	if err != nil {
		return nil, err
	}
	b, err := resolve.compile(right)
	return func(variables []float64) float64 { return operate(a(variables), b(variables)) }, err
}

func (resolve Resolver) call(node *ast.CallExpr) (Formula, error) {
	function, ok := node.Fun.(*ast.Ident)
	if !ok {
		return nil, errSyntax
	}
	switch name := strings.ToLower(function.Name); {
	case ofTwo[name] != nil && len(node.Args) == 2:
		return resolve.binary(ofTwo[name], node.Args[0], node.Args[1])
	case ofOne[name] != nil && len(node.Args) == 1:
		operate := ofOne[name]
		a, err := resolve.compile(node.Args[0])
		return func(variables []float64) float64 { return operate(a(variables)) }, err
	}
	return nil, errSyntax
}
