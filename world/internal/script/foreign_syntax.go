package script

import (
	"bytes"
	"fmt"
	"regexp"
)

// foreignSyntax has what people bring from other languages, and how Lua writes it.
var foreignSyntax = []struct{ foreign, lua string }{
	{"!=", `"~="`},
	{"&&", `"and"`},
	{"||", `"or"`},
	{"!", `"not"`},
	{"+=", `"a = a + b"`},
	{"-=", `"a = a - b"`},
	{"++", `"a = a + 1"`},
	{"//", `"--" before a comment, and "math.floor(a / b)" for a division`},
}

// textOrComment matches the parts of a line of Lua that are not code.
var textOrComment = regexp.MustCompile(`"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|--.*`)

// foreignSyntaxHint returns the end of a message about a line that does not parse, or "". Lines count from 1.
func foreignSyntaxHint(lines [][]byte, line int) string {
	if line < 1 || line > len(lines) {
		return ""
	}
	code := textOrComment.ReplaceAll(lines[line-1], []byte(" "))
	for _, s := range foreignSyntax {
		if bytes.Contains(code, []byte(s.foreign)) {
			return fmt.Sprintf("; Lua has no %q, so write %s", s.foreign, s.lua)
		}
	}
	return ""
}
