package loader_test

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestASyntaxErrorSaysWhatToWrite(t *testing.T) {
	for _, c := range []struct{ file, text, ending string }{
		{"a.lua", "if 1 != 2 then end", `; Lua has no "!=", so write "~="`},
		{"a.lua", "if 1 && 2 then end", `; Lua has no "&&", so write "and"`},
		{"a.lua", "local a = 1\na += 1", `; Lua has no "+=", so write "a = a + b"`},
		{"a.lua", `print("Hi!" 2) -- a != b`, `near "2"`},
		{"mobs.toml", "[rat]\nname = Rat", "; a text needs quotes around it"},
		{"mobs.toml", "[rat]\nname = fat rat", "; a text needs quotes around it"},
		{"mobs.toml", "[rat]\n[rat]", "; move these keys up into it, or give this table another name"},
	} {
		_, report := loader.Load(worldtest.Files("-- town --\n..\n-- " + c.file + " --\n" + c.text))
		if got := problems(report); len(got) != 1 || !strings.HasSuffix(got[0], c.ending) {
			t.Errorf("%q gives %q, want one problem that ends with %q", c.text, got, c.ending)
		}
	}
}
