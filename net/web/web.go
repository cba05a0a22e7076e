// Package web serves the pages that are built into the server: the game, and the
// dashboard. Their TypeScript is in the folders client and pages, and "make web" builds
// it into dist.
package web

import (
	"bytes"
	"embed"
	"io/fs"
	"net/http"
	"path"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/webpage"
)

//go:embed dist
var dist embed.FS

const (
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; base-uri 'none'; form-action 'none'; " +
		"frame-ancestors 'none'; "
	dashboardPolicy = policy + "img-src 'self'; connect-src 'self'"
	// With Trusted Types, not even a world's module can turn a player's text into markup by mistake.
	gamePolicy = policy + "img-src 'self' data:; font-src 'self' data:; media-src 'self'; worker-src 'self'; " +
		"require-trusted-types-for 'script'; trusted-types pulse; connect-src 'self'"
)

// anySocket lets a page follow its character to a node that joined the realm after the page was loaded.
const anySocket = " ws: wss:"

var pageTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml",
}

// Config is what the game's page is made from.
type Config struct {
	// World returns the one that runs now.
	World func() *content.World
	// Page returns what the world adds to the page. It can be newer than that of World.
	Page func() *webpage.Page
	// Reloads counts the reloads, including those that kept the world.
	Reloads func() uint64
	// Socket takes over the page's WebSocket. If it has a method Redirects that reports true,
	// as a gateway in a realm of nodes does, the page may open WebSockets to other hosts.
	Socket http.Handler
	Log    *zap.Logger
}

// Game returns all that the public listener serves.
func Game(config Config) http.Handler {
	routes := http.NewServeMux()
	addPage(routes, "game")
	addWorldPage(routes, config)
	routes.Handle("GET /ws", config.Socket)
	addSprites(routes, config.World)
	addPictures(routes, config)
	if s, ok := config.Socket.(interface{ Redirects() bool }); ok && s.Redirects() {
		return guard(routes, gamePolicy+anySocket)
	}
	return guard(routes, gamePolicy)
}

// AddDashboard adds the dashboard's files, which hold no data, to routes.
func AddDashboard(routes *http.ServeMux) { addPage(routes, "dashboard") }

// Guard sets the headers that keep a page to its own origin.
func Guard(next http.Handler) http.Handler { return guard(next, dashboardPolicy) }

func guard(next http.Handler, policy string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		next.ServeHTTP(w, r)
	})
}

func addPage(routes *http.ServeMux, page string) {
	files, _ := fs.Glob(dist, "dist/"+page+"/*") // embedded files are always there
	for _, file := range files {
		data, _ := dist.ReadFile(file)
		name := path.Base(file)
		if file == gameIndexFile {
			continue // it is a template
		}
		if name == "index.html" {
			name = "{$}"
		}
		routes.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) {
			serveContent(w, r, pageTypes[path.Ext(file)], bytes.NewReader(data))
		})
	}
}
