package web

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/tiled/picture"
)

// servedPicture is a map's picture, ready to be sent.
type servedPicture struct {
	*picture.Picture
	// Version changes with its cells, and with the numbers of its sprites and images, so that a page never mixes two.
	Version string `json:"version"`

	packed *packedJSON
	images []*servedFile // by their numbers
}

// gallery reads the picture of a map when it is first asked for.
type gallery struct {
	world    *content.World
	pictures []func() *servedPicture // by map index
}

// addPictures serves the pictures of maps. They are read again after every reload, even one that keeps the world,
// because a world's digest leaves out the images and tilesets that only pictures need.
func addPictures(routes *http.ServeMux, config Config) {
	type load struct {
		world   *content.World
		reloads uint64
	}
	galleries := latest[load, *gallery]{build: func(l load) *gallery { return newGallery(l.world, config.Log) }}
	routes.HandleFunc("GET /art", func(w http.ResponseWriter, r *http.Request) {
		galleries.get(load{reloads: config.Reloads(), world: config.World()}).ServeHTTP(w, r)
	})
}

func newGallery(w *content.World, log *zap.Logger) *gallery {
	g := &gallery{world: w}
	for _, m := range w.Maps {
		g.pictures = append(g.pictures, sync.OnceValue(func() *servedPicture {
			p := picture.Read(w.Files, m.Art)
			if len(p.Faults) > 0 || len(p.Missing) > 0 && len(p.Layers) > 0 {
				log.Warn(`a part of the map cannot be drawn; "worldserver check" says why`, zap.String("map", m.Name))
			}
			return encodePicture(p, w.Files, m.Art.File)
		}))
	}
	return g
}

func encodePicture(p *picture.Picture, files fs.FS, mapFile string) *servedPicture {
	// Writing plain values to memory cannot fail.
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(p)
	fmt.Fprint(hash, p.Images)
	cells, _ := fs.ReadFile(files, mapFile) // a map that cannot be read has none
	hash.Write(cells)
	served := &servedPicture{Picture: p, Version: fmt.Sprintf("%.8x", hash.Sum(nil))}
	served.packed = packJSON(served)
	for _, image := range p.Images {
		served.images = append(served.images,
			&servedFile{files: files, name: image.File, kind: picture.MediaType(image.File)})
	}
	return served
}

// ServeHTTP answers with the picture of a map, with a chunk of its cells, or with one of its images by number. So
// no request names a file. A page that has the picture from before a reload is told so by the status 409.
func (g *gallery) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query() // FormValue would read a body too
	m := g.world.Map(query.Get("map"))
	if m == nil {
		http.NotFound(w, r)
		return
	}
	p := g.pictures[m.Index]()
	switch {
	case query.Has("version") && query.Get("version") != p.Version:
		http.Error(w, "the map has changed", http.StatusConflict)
	case query.Has("chunk"):
		p.serveChunk(w, r, query.Get("chunk"))
	case query.Has("image"):
		if n, err := strconv.Atoi(query.Get("image")); err != nil || n < 0 || n >= len(p.Images) {
			http.NotFound(w, r)
		} else {
			p.images[n].ServeHTTP(w, r)
		}
	default:
		p.packed.ServeHTTP(w, r)
	}
}

// serveChunk answers with a JSON list that has each layer's cells in base64. The chunk is named as "column,row".
func (p *servedPicture) serveChunk(w http.ResponseWriter, r *http.Request, name string) {
	first, second, _ := strings.Cut(name, ",")
	column, badColumn := strconv.Atoi(first)
	row, badRow := strconv.Atoi(second)
	layers, ok := p.Chunk(column, row)
	if !ok || badColumn != nil || badRow != nil {
		http.NotFound(w, r)
		return
	}
	encoded, _ := json.Marshal(layers) // bytes always can be
	serveContent(w, r, "application/json", bytes.NewReader(encoded))
}
