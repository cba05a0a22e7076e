package webpage

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"github.com/tdewolff/parse/v2/js"
)

// reference is the address of a file, as a stylesheet or a module has it.
type reference struct {
	address  string
	line     int
	imported bool // by a module, where an address without "./" names a package
}

// referencesOfStyle finds each url(), @import and image-set().
func referencesOfStyle(source []byte) (found []reference) {
	lexer := css.NewLexer(parse.NewInputString(string(source)))
	line, afterImport := 1, false
	var functions []string // that are open
	for kind, data := lexer.Next(); kind != css.ErrorToken; kind, data = lexer.Next() {
		text := string(data)
		inImageSet := len(functions) > 0 && strings.HasSuffix(functions[len(functions)-1], "image-set(")
		switch {
		case kind == css.URLToken:
			_, inside, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
			found = append(found, reference{address: unquoteStyle(inside), line: line})
		case kind == css.StringToken && (afterImport || inImageSet):
			found = append(found, reference{address: unquoteStyle(text), line: line})
		case kind == css.FunctionToken || kind == css.LeftParenthesisToken:
			functions = append(functions, strings.ToLower(text))
		case kind == css.RightParenthesisToken && len(functions) > 0:
			functions = functions[:len(functions)-1]
		}
		if kind != css.WhitespaceToken && kind != css.CommentToken {
			afterImport = strings.EqualFold(text, "@import")
		}
		line += strings.Count(text, "\n")
	}
	return found
}

var styleEscape = regexp.MustCompile(`\\([[:xdigit:]]{1,6} ?|.)`)

func unquoteStyle(text string) string {
	return styleEscape.ReplaceAllStringFunc(strings.Trim(text, " \t\r\n\"'"), func(escape string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escape[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return escape[1:]
	})
}

// referencesOfScript finds each import, export from, import("…") and new URL("…", import.meta.url).
func (r *reader) referencesOfScript(name string, source []byte) []reference {
	tree, err := js.Parse(parse.NewInputString(string(source)), js.Options{})
	if syntax, ok := errors.AsType[*parse.Error](err); ok {
		// This is no error, as a browser may know syntax that is newer than the parser.
		r.warn(Place{name, syntax.Line}, "this is not valid JavaScript: %s", syntax.Message)
	}
	if err != nil {
		return nil
	}
	if name == r.module && !slices.ContainsFunc(tree.List, exportsDefault) {
		r.warn(Place{File: name}, "the page cannot start this module; it needs: export default function (page) { … }")
	}
	finder := &referenceFinder{source: source}
	js.Walk(finder, tree)
	return finder.found
}

func exportsDefault(statement js.IStmt) bool {
	export, ok := statement.(*js.ExportStmt)
	return ok && (export.Default || slices.ContainsFunc(export.List, func(name js.Alias) bool {
		return strings.Trim(string(name.Binding), `"'`) == "default"
	}))
}

type referenceFinder struct {
	source []byte
	found  []reference
}

func (f *referenceFinder) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.ImportStmt:
		f.note(n.Module, true)
	case *js.ExportStmt:
		f.note(n.Module, true)
	case *js.CallExpr:
		if callee, ok := n.X.(*js.LiteralExpr); ok && callee.TokenType == js.ImportToken && len(n.Args.List) > 0 {
			f.note(literalOf(n.Args.List[0].Value), true)
		}
	case *js.NewExpr:
		if n.Args != nil && len(n.Args.List) == 2 && isOwnAddress(n.Args.List[1].Value) {
			f.note(literalOf(n.Args.List[0].Value), false)
		}
	}
	return f
}

func (*referenceFinder) Exit(js.INode) {}

// note takes a string with its quotes. The tree has no lines, so the string's first place in the source counts.
func (f *referenceFinder) note(quoted []byte, imported bool) {
	if len(quoted) >= 2 {
		before, _, _ := bytes.Cut(f.source, quoted)
		line := 1 + bytes.Count(before, []byte("\n"))
		f.found = append(f.found, reference{string(quoted[1 : len(quoted)-1]), line, imported})
	}
}

// literalOf returns a constant string with its quotes, and nil for any other expression.
func literalOf(expression js.IExpr) []byte {
	if literal, ok := expression.(*js.LiteralExpr); ok && literal.TokenType == js.StringToken {
		return literal.Data
	}
	if template, ok := expression.(*js.TemplateExpr); ok && template.Tag == nil && len(template.List) == 0 {
		return template.Tail
	}
	return nil
}

func isOwnAddress(expression js.IExpr) bool {
	dot, ok := expression.(*js.DotExpr)
	if ok {
		_, ok = dot.X.(*js.ImportMetaExpr)
	}
	return ok
}
