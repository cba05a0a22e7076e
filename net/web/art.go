package web

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/tiled"
)

// imageTypes is all that may be served from a world's folder. None can hold a script.
var imageTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
	".bmp": "image/bmp",
}

// picture is how to draw a map, with all that is Tiled's own worked out.
type picture struct {
	TileWidth  int      `json:"tileWidth"`
	TileHeight int      `json:"tileHeight"`
	Order      string   `json:"order"` // in which cells are drawn, such as "right-down"
	Images     int      `json:"images"`
	Sprites    []sprite `json:"sprites"`
	Layers     []layer  `json:"layers"`

	files   []string // of the images
	encoded []byte   // as gzipped JSON
}

type sprite struct {
	Image  int `json:"image"`
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
	// The sprite is scaled, then flipped, and its middle is put at (DX, DY) from the top left of its cell.
	ScaleX float64 `json:"scaleX"`
	ScaleY float64 `json:"scaleY"`
	DX     float64 `json:"dx"`
	DY     float64 `json:"dy"`
	// Flips has 4 for horizontal, 2 for vertical and 1 for diagonal.
	Flips uint32 `json:"flips"`
}

type layer struct {
	Opacity float64 `json:"opacity"`
	DX      float64 `json:"dx"`
	DY      float64 `json:"dy"`
	// Cells has the number of each cell's sprite from 1, or 0.
	Cells []int `json:"cells"`
}

// gallery reads the picture of a map when it is first asked for.
type gallery struct {
	world    *content.World
	pictures []func() *picture // by map index
}

func newGallery(w *content.World, log *zap.Logger) *gallery {
	g := &gallery{world: w}
	for _, m := range w.Maps {
		g.pictures = append(g.pictures, sync.OnceValue(func() *picture {
			p, err := readPicture(w.Files, m.File)
			if err != nil {
				log.Warn("the map is drawn from its walls alone", zap.String("map", m.Name), zap.Error(err))
			}
			if err != nil || p.Images == 0 {
				p = &picture{Sprites: []sprite{}, Layers: []layer{}}
			}
			var packed bytes.Buffer
			packer := gzip.NewWriter(&packed)
			_ = json.NewEncoder(packer).Encode(p) // writing plain numbers to memory cannot fail
			_ = packer.Close()
			return &picture{files: p.files, encoded: packed.Bytes()}
		}))
	}
	return g
}

func readPicture(files fs.FS, file string) (*picture, error) {
	m, err := tiled.NewReader(files).Read(file)
	if err != nil {
		return nil, err
	}
	p := &picture{TileWidth: m.TileWidth, TileHeight: m.TileHeight, Order: m.RenderOrder}
	numbers := map[uint32]int{0: 0}
	for _, l := range m.Layers {
		if l.Opacity == 0 {
			continue
		}
		tiles, err := l.FlippedTiles()
		drawn := layer{l.Opacity, l.Offset.X, l.Offset.Y, make([]int, len(tiles))}
		for i := 0; i < len(tiles) && err == nil; i++ {
			if _, known := numbers[tiles[i]]; !known {
				numbers[tiles[i]], err = p.addSprite(files, m, tiles[i])
			}
			drawn.Cells[i] = numbers[tiles[i]]
		}
		p.Layers = append(p.Layers, drawn)
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

// addSprite returns the number of a tile's sprite, or 0 if it has no image.
func (p *picture) addSprite(files fs.FS, m *tiled.Map, gid uint32) (int, error) {
	tile, ok := m.Tile(gid)
	if !ok {
		return 0, nil
	}
	if _, err := tile.Details(); err != nil { // its tileset cannot be read
		return 0, err
	}
	s, err := m.Place(gid)
	if err != nil || typeOf(s.Image) == "" {
		return 0, err
	}
	if !slices.Contains(p.files, s.Image) {
		if info, err := fs.Stat(files, s.Image); err != nil || !info.Mode().IsRegular() {
			return 0, nil
		}
		p.files, p.Images = append(p.files, s.Image), p.Images+1
	}
	p.Sprites = append(p.Sprites, sprite{
		slices.Index(p.files, s.Image), s.X, s.Y, s.Width, s.Height,
		s.Scale.X, s.Scale.Y, s.Middle.X, s.Middle.Y, s.Flips,
	})
	return len(p.Sprites), nil
}

func typeOf(image string) string { return imageTypes[strings.ToLower(path.Ext(image))] }

// ServeHTTP answers with the picture of a map, or with one of its images by number. So
// no request names a file.
func (g *gallery) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query() // FormValue would read a body too
	m := g.world.Map(query.Get("map"))
	if m == nil {
		http.NotFound(w, r)
		return
	}
	p := g.pictures[m.Index]()
	if !query.Has("image") {
		w.Header().Set("Content-Encoding", "gzip")
		serveContent(w, r, "application/json", bytes.NewReader(p.encoded))
		return
	}
	n, err := strconv.Atoi(query.Get("image"))
	if err != nil || n < 0 || n >= len(p.files) {
		http.NotFound(w, r)
	} else {
		serveFile(w, r, typeOf(p.files[n]), g.world.Files, p.files[n])
	}
}
