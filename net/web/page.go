package web

import (
	"bytes"
	"cmp"
	"html/template"
	"net/http"
	"net/url"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/webpage"
)

// maxLanguageHeader bounds the work of choosing a language. A browser's header is far shorter.
const maxLanguageHeader = 256

const gameIndexFile = "dist/game/index.html"

var gameIndex = template.Must(template.ParseFS(dist, gameIndexFile))

// pageSettings is what the game's index.html is filled in with. Its script reads them as JSON, in settings.ts.
type pageSettings struct {
	Title      string             `json:"title"`
	Logo       string             `json:"logo"`
	LogoOnly   bool               `json:"logoOnly"`
	Stylesheet string             `json:"-"`
	Module     string             `json:"module"`
	Languages  []webpage.Language `json:"languages"`
	Factions   map[string]string  `json:"factions"` // their names, by kind
}

// addWorldPage serves the game's index.html, and under /page the files that the world adds to it.
func addWorldPage(routes *http.ServeMux, config Config) {
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		accepted := cmp.Or(r.URL.Query().Get("lang"), r.Header.Get("Accept-Language"))
		var index bytes.Buffer
		if err := gameIndex.Execute(&index, settingsOf(config.World(), config.Page(), accepted)); err != nil {
			http.Error(w, "the page cannot be written", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Vary", "Accept-Language")
		serveContent(w, r, pageTypes[".html"], bytes.NewReader(index.Bytes()))
	})
	routes.HandleFunc("GET /page/{file...}", func(w http.ResponseWriter, r *http.Request) {
		file, ok := config.Page().Files[r.PathValue("file")]
		if !ok {
			http.NotFound(w, r)
			return
		}
		// An SVG that is opened by itself is a document, which must not act as the game's.
		w.Header().Add("Content-Security-Policy", "sandbox")
		serveHashed(w, r, file.Type, file.Hash[:], bytes.NewReader(file.Data))
	})
}

func settingsOf(world *content.World, page *webpage.Page, accepted string) pageSettings {
	s := pageSettings{
		Title: cmp.Or(page.Title, world.Name), LogoOnly: page.Logo != "" && page.Title == "",
		Logo: addressOf(page.Logo), Stylesheet: addressOf(page.Stylesheet), Module: addressOf(page.Module),
		Languages: page.LanguagesFor(accepted[:min(len(accepted), maxLanguageHeader)]),
		Factions:  map[string]string{},
	}
	for kind, faction := range world.Factions {
		s.Factions[kind] = faction.Name
	}
	return s
}

// addressOf returns a relative address, so that the page works below any path of a proxy.
func addressOf(file string) string {
	if file == "" {
		return ""
	}
	return (&url.URL{Path: "./page/" + file}).EscapedPath()
}
