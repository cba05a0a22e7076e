package web

import (
	"bytes"
	"net/http"
	"sync"

	"github.com/tickhold/tickhold/world/content"
)

// spriteServer serves what art.toml names: the index of all, and each image and sound by its hash. So no request names
// a file, and a browser may keep each for good.
type spriteServer struct {
	art   *content.Art
	index func() *packedJSON
	files map[string]content.ArtFile
}

func addSprites(routes *http.ServeMux, world func() *content.World) {
	servers := latest[*content.Art, *spriteServer]{build: newSpriteServer}
	handle := func(pattern string, serve func(*spriteServer, http.ResponseWriter, *http.Request)) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if art := world().Art; art != nil {
				serve(servers.get(art), w, r)
			} else {
				http.NotFound(w, r)
			}
		})
	}
	handle("GET /art.json", (*spriteServer).serveIndex)
	handle("GET /media/{hash}", (*spriteServer).serveMedia)
}

func newSpriteServer(art *content.Art) *spriteServer {
	s := &spriteServer{art: art, files: map[string]content.ArtFile{}}
	for _, file := range art.Files {
		s.files[file.Hash] = file
	}
	s.index = sync.OnceValue(func() *packedJSON { return packJSON(art) })
	return s
}

func (s *spriteServer) serveIndex(w http.ResponseWriter, r *http.Request) { s.index().ServeHTTP(w, r) }

func (s *spriteServer) serveMedia(w http.ResponseWriter, r *http.Request) {
	file, ok := s.files[r.PathValue("hash")]
	if !ok {
		w.Header().Set("Cache-Control", "no-store") // a reload may be about to bring it
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	serveWhole(w, r, file.MediaType, bytes.NewReader(file.Data))
}
