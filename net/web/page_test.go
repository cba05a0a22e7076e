package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/content/webpage"
)

func TestARequestReachesOnlyThePagesOwnFiles(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"world.toml": `start = { map = "town", x = 0, y = 0 }
			page = { title = "</title></script><b>", stylesheet = "my look#1.css", words.de = "de.toml" }`,
		"town.tmx":      `<map width="1" height="1" tilewidth="1" tileheight="1"/>`,
		"my look#1.css": "a { background: url(a.svg) }", "de.toml": "back = '</script>Zurück'",
		"a.svg": "", "b.svg": "", "a.lua": "", ".env": "", "data/run.json": "",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	w, report := loader.Load(files)
	if w == nil {
		t.Fatal(report.Problems)
	}
	game := Game(Config{
		World: func() *content.World { return w }, Page: func() *webpage.Page { return w.Page },
		Socket: http.NotFoundHandler(), Log: zap.NewNop(),
	})
	get := func(address string) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		game.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, address, nil))
		return answer
	}

	index := get("/?lang=de").Body.String()
	for _, want := range []string{`lang="de"`, `href="./page/my%20look%231.css"`, "Zurück"} {
		if !strings.Contains(index, want) || strings.Contains(index, "<b>") || strings.Count(index, "</script>") != 2 {
			t.Fatalf("the page lacks %s, or has the world's text as markup:\n%s", want, index)
		}
	}
	for _, name := range []string{"my%20look%231.css", "a.svg"} {
		answer := get("/page/" + name)
		if policies := answer.Header().Values("Content-Security-Policy"); answer.Code != http.StatusOK ||
			policies[len(policies)-1] != "sandbox" {
			t.Errorf("%s gave %d, with the policies %q", name, answer.Code, policies)
		}
	}
	for _, name := range []string{
		"", "b.svg", "world.toml", "de.toml", "a.lua", ".env", "data/run.json", "..%2fworld.toml",
	} {
		if answer := get("/page/" + name); answer.Code != http.StatusNotFound {
			t.Errorf("%q gave %d", name, answer.Code)
		}
	}
}
