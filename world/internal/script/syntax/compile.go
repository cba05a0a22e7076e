// Package syntax compiles Lua so that gopher-lua runs it as Lua 5.1 would. It rewrites the syntax tree into the forms
// that gopher-lua's compiler gets right, and turns the operators that differ, or that need metering, into calls.
package syntax

import (
	"errors"
	"iter"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Operator is a function that the corrected code calls.
type Operator string

// The operators, and how they are called.
const (
	Concat   Operator = "concat" // (a, b, c) is a .. b .. c
	Add      Operator = "+"      // (a, b) is a + b, and so on
	Subtract Operator = "-"
	Multiply Operator = "*"
	Divide   Operator = "/"
	Modulo   Operator = "%"
	Power    Operator = "^"
	Length   Operator = "length" // (a) is #a
	Get      Operator = "get"    // (t, k) is t[k]
	Set      Operator = "set"    // (t, k, v) is t[k] = v
	Bound    Operator = "bound"  // (a) is a as the start, limit or step of a "for"
	Pass     Operator = "pass"   // (...) is its arguments
	Key      Operator = "key"    // (k) stands for k in a constructor, until Finish has seen the table
	Finish   Operator = "finish" // (t, ...) is the table of a constructor, with the further values added to its list
)

// Linker returns the function for an operator. overhead is a number of instructions that its call is sure to
// take, beside the one that makes the call.
type Linker func(operator Operator, overhead int) *lua.LFunction

// Until the code is compiled, a string stands for an operator: operatorMark, one digit of overhead, and its name.
const operatorMark, maxOverhead = "\x00\xff(operator)", 4

// Error is a reason why a file cannot be compiled.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Compile changes the tree of a file, and compiles it. visit is shown each expression before it is changed.
func Compile(file string, tree []ast.Stmt, linker Linker, visit func(ast.Expr)) (*lua.FunctionProto, error) {
	c := rewriter{visit: visit}
	tree = c.body(tree)
	if c.err != nil {
		return nil, c.err
	}
	chunk, err := lua.Compile(tree, file)
	if refused, ok := errors.AsType[*lua.CompileError](err); ok {
		return nil, &Error{refused.Line, refused.Message}
	} else if err != nil {
		return nil, err
	}
	for f := range Functions(chunk) {
		link(f, linker)
	}
	return chunk, nil
}

// Functions yields a function and all that are defined in it.
func Functions(outer *lua.FunctionProto) iter.Seq[*lua.FunctionProto] {
	return func(yield func(*lua.FunctionProto) bool) {
		for queue := []*lua.FunctionProto{outer}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].FunctionPrototypes...)
		}
	}
}

// The layout of an instruction.
const (
	opcodeShift, aShift, cShift = 26, 18, 9
	aMask, cMask, constantMask  = 1<<8 - 1, 1<<9 - 1, 1<<18 - 1
)

// Globals yields the name and line of each global that f reads, with OP_GETGLOBAL, or sets, with OP_SETGLOBAL.
func Globals(f *lua.FunctionProto, opcode int) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for pc, word := range f.Code {
			if int(word>>opcodeShift) != opcode {
				continue
			}
			if !yield(f.Constants[word&constantMask].String(), f.DbgSourcePositions[pc]) {
				return
			}
		}
	}
}

// link puts the operators among a function's constants, and patches what the tree cannot express.
func link(f *lua.FunctionProto, linker Linker) {
	for i, constant := range f.Constants {
		text, _ := constant.(lua.LString)
		if rest, ok := strings.CutPrefix(string(text), operatorMark); ok {
			f.Constants[i] = linker(Operator(rest[1:]), int(rest[0]-'0'))
		}
	}
	if f.IsVarArg != 0 {
		f.NumUsedRegisters++ // a tail call loses the last register, which may hold "arg"
	}
	hasGoto := slices.ContainsFunc(f.DbgLocals, func(local *lua.DbgLocalInfo) bool { return local.Name == gotoLocal })
	for pc, word := range f.Code {
		switch opcode := int(word >> opcodeShift); {
		case opcode == lua.OP_NEWTABLE && word>>cShift&cMask == 0:
			f.Code[pc] |= 1 << cShift // or the table's first field makes room for 32
		case opcode == lua.OP_CLOSE && hasGoto && word>>aShift&aMask == 0:
			f.Code[pc] = uint32(lua.OP_NOP) << opcodeShift // it would detach the function's locals from their closures
		}
	}
}
