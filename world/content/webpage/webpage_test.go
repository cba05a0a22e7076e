package webpage_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/content/webpage"
)

// worldWith returns a world whose table [page] starts on line 2. Files has a name and a text in turn.
func worldWith(table string, files ...string) fstest.MapFS {
	folder := fstest.MapFS{
		"world.toml": {Data: []byte("start = { map = 'town', x = 0, y = 0 }\n[page]\n" + table)},
		"town.tmx":   {Data: []byte(`<map width="1" height="1" tilewidth="1" tileheight="1"/>`)},
	}
	for pair := range slices.Chunk(files, 2) {
		folder[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return folder
}

func problemsOf(report *loader.Report) (lines []string) {
	for _, p := range report.Problems {
		lines = append(lines, string(p.Severity)+" "+p.String())
	}
	return lines
}

func load(t *testing.T, table string, files ...string) *content.World {
	t.Helper()
	w, report := loader.Load(worldWith(table, files...))
	if len(report.Problems) > 0 {
		t.Fatal(strings.Join(problemsOf(report), "\n"))
	}
	return w
}

func TestOnlyWhatThePageRefersToIsPublic(t *testing.T) {
	files := []string{
		"web/style.css", "\ufeff@import /* first */ 'more.css';\r\n/* url(unused.png) */\r\n" +
			`a { background: URL( ../art/a\ b.png?v=2 ), url("data:image/png;base64,AA=="), url(#clip);
				content: "unused.png" }
			b { background: image-set("c%20d.png" 1x type("image/png")) }`,
		"web/more.css", `@import url(style.css); @font-face { src: url("Serif.WOFF2#x") format("woff2") }`,
		"web/main.js", `import a from "./a.js"; export * from '../lib/b.mjs'; // import "./unused.js"
			import table from "./table.json" with { type: "json" };
			const pattern = /import "unused.js"/, icons = new URL("./icons/", import.meta.url);
			export default async () => [await import(` + "`./late.js`" + `), new URL("bell.ogg", import.meta.url)];`,
		"web/a.js", `import "./main.js"`,
	}
	for _, name := range []string{
		"logo.svg", "art/a b.png", "web/c d.png", "web/serif.woff2", "lib/b.mjs", "web/table.json", "web/late.js",
		"web/bell.ogg", "web/icons/x.png", "web/icons/.y.png", "web/icons/run.json", "web/icons/z.txt", "web/unused.png",
		"web/unused.js",
	} {
		files = append(files, name, "")
	}
	page := load(t, `logo = "./logo.svg"
		stylesheet = 'web\style.css'
		module = "web/main.js"
		files = ["web/icons/**"]`, files...).Page
	want := []string{
		"art/a b.png", "lib/b.mjs", "logo.svg", "web/Serif.WOFF2", "web/a.js", "web/bell.ogg", "web/c d.png",
		"web/icons/x.png", "web/late.js", "web/main.js", "web/more.css", "web/style.css", "web/table.json",
	}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(page.Files))); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
}

func TestAMistakeHasItsLine(t *testing.T) {
	const style, module, words = `stylesheet = "a.css"`, `module = "a.js"`, `words.de = "de.toml"`
	const start = "\nfunction start() {}\nexport { start as default }"
	for _, c := range []struct{ table, file, text, want string }{
		{"\nlogo = 'lgoo.png'", "logo.png", "",
			`error world.toml:4: page.logo: "lgoo.png" does not exist; did you mean "logo.png"?`},
		{"module = 'a.ts'", "a.ts", "", `error world.toml:3: page.module: "a.ts" must be a .js or .mjs file`},
		{"logo = '../a.png'", "a.png", "", `error world.toml:3: page.logo: "../a.png" is outside the world's folder`},
		{"logo = '.git/a.png'", ".git/a.png", "", `error world.toml:3: page.logo: ".git/a.png" is hidden`},
		{"files = ['*.toml']", "a.png", "", `warning world.toml:3: page.files: no image,`},
		{style, "a.css", "a {\n background: url(b.png) }", `warning a.css:2: "b.png" does not exist`},
		{style, "a.css", "@import 'https://fonts.example/a.css';",
			`warning a.css:1: "https://fonts.example/a.css" is not loaded`},
		{style, "a.css", "a { background: url(/b.png) }", `warning a.css:1: "/b.png" is not loaded; write its path`},
		{style, "a.css", "a { background: url(world.toml) }", `warning a.css:1: "world.toml" is not served`},
		{style, "a.css", strings.Repeat(" ", 4<<20+1),
			`error world.toml:3: page.stylesheet: "a.css" is larger than 4 MiB`},
		{module, "a.js", "\nimport { h } from 'preact'" + start, `warning a.js:2: "preact" cannot be imported`},
		{module, "a.js", "import './b'" + start, `warning a.js:1: "./b" cannot be imported; write the file's whole name`},
		{module, "a.js", "import '../b.js'" + start, `warning a.js:1: "../b.js" is outside the world's folder`},
		{module, "a.js", "export function start(page) {}", `warning a.js: the page cannot start this module; it needs`},
		{module, "a.js", "let a;\nlet b = ;", `warning a.js:2: this is not valid JavaScript`},
		{"words.german = 'de.toml'", "de.toml", "", `error world.toml:3: page.words: "german" is not a language's code`},
		{"language = 'de'", "de.toml", "", `error world.toml:3: page.language: there are no words for "de"`},
		{words, "fr.toml", "", `error world.toml:3: page.words: "de.toml" does not exist`},
		{words, "de.toml", "\nback = Zurück", `error de.toml:2: `},
		{words, "de.toml", "\n'bag.emtpy' = 'Leer'",
			`warning de.toml:2: "bag.emtpy" is left out: the page has no such key; did you mean "bag.empty"?`},
		{words, "de.toml", "level = 'Stufe {stufe}'",
			`warning de.toml:1: "level" is left out: it has no placeholder {stufe}; it has {level}`},
		{words, "de.toml", "time.days = { one = 'ein Tag' }",
			`warning de.toml:1: "time.days" is left out: a text with plural forms needs`},
		{words, "de.toml", "time.days = { other = 'a', once = 'b' }",
			`warning de.toml:1: "time.days" is left out: once is not a plural form`},
		{words, "de.toml", "bag.empty = 'a'\n'bag.empty' = 'b'",
			`warning de.toml:2: "bag.empty" is left out: the file has it twice`},
		{words, "de.toml", "back = 5", `warning de.toml:1: "back" must be a text`},
	} {
		got := problemsOf(loader.Check(worldWith(c.table, c.file, c.text)))
		if len(got) != 1 || !strings.HasPrefix(got[0], c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestNoLinkIsFollowed(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	if err := os.CopyFS(dir, worldWith("logo = 'a.png'\nfiles = ['art/*.png']")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(outside, "b.png"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, target := range map[string]string{"a.png": "world.toml", "art": outside} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skipf("links cannot be made here: %v", err)
		}
	}
	want := []string{
		`error world.toml:3: page.logo: "a.png" is not served, as a.png is a link or a device; put a copy in its place`,
		`error world.toml:4: page.files: "art/b.png" is not served, as art is a link or a device; put a copy in its place`,
	}
	if diff := cmp.Diff(want, problemsOf(loader.Check(loader.Folder(dir)))); diff != "" {
		t.Errorf("problems (-want +got):\n%s", diff)
	}
}

func TestAnEditOfThePageLeavesTheWorldsDigest(t *testing.T) {
	const table = "stylesheet = 'a.css'\nwords.de = 'de.toml'"
	before := load(t, table, "a.css", "", "de.toml", "")
	for _, files := range [][]string{{"a.css", "a {}", "de.toml", ""}, {"a.css", "", "de.toml", "back = 'Zurück'"}} {
		if after := load(t, table, files...); after.Digest != before.Digest || after.Page.Digest == before.Page.Digest {
			t.Errorf("with %q the world's digest changed, or the page's did not", files)
		}
	}
}

func TestThePrintedWordsAreAValidFile(t *testing.T) {
	words := load(t, "words.de = 'de.toml'", "de.toml", webpage.WordsFile()).Page.Languages[1].Words
	if len(words) < 400 || words["level"]["other"] != "level {level}" {
		t.Errorf("there are %d words, and level is %q", len(words), words["level"])
	}
}

func TestABrowserGetsItsLanguage(t *testing.T) {
	const words = "words = { de = 'a.toml', pt = 'a.toml', pt_BR = 'a.toml' }\n"
	english, german := load(t, words, "a.toml", "").Page, load(t, words+"language = 'de'", "a.toml", "").Page
	for _, c := range []struct {
		page           *webpage.Page
		accepted, want string
	}{
		{english, "", "en"},
		{english, "de-AT,de;q=0.9,en;q=0.8", "de en"},
		{english, "en-GB,de;q=0.5", "en"},
		{english, "ja,de;q=0.5", "de en"},
		{english, "pt-BR", "pt-BR pt en"},
		{english, "ja", "en"},
		{english, ";;;", "en"},
		{german, "en-US", "de"},
	} {
		var got []string
		for _, l := range c.page.LanguagesFor(c.accepted) {
			got = append(got, l.Tag.String())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q gave %q, want %q", c.accepted, got, c.want)
		}
	}
}
