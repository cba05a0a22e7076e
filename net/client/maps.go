package client

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// Map is the walls and warps of a map. It never changes.
type Map struct {
	Grid *nav.Grid
	// Exits says where each of the grid's warps leads.
	Exits []*proto.Place
	// Onward is those of them that lead into no dungeon, and a place behind each such edge of the map.
	Onward []*proto.Place
	// Origin is what Tiled calls the top left cell. It is (0, 0) unless the map is infinite.
	Origin nav.Cell
}

// Maps keeps maps by their hash, so that each is held once. The zero value is
// empty, and it is safe for concurrent use.
type Maps struct{ byHash, byName sync.Map }

// Named returns the latest map with this name, in any case, or nil.
func (m *Maps) Named(name string) *Map {
	found, _ := m.byName.Load(strings.ToLower(name))
	area, _ := found.(*Map)
	return area
}

// Add keeps a map that need not be downloaded.
func (m *Maps) Add(hash []byte, name string, area *Map) {
	kept, _ := m.byHash.LoadOrStore(string(hash), area)
	m.byName.Store(strings.ToLower(name), kept)
}

func (m *Maps) get(hash []byte) *Map {
	found, _ := m.byHash.Load(string(hash))
	area, _ := found.(*Map)
	return area
}

// The largest map that a server can send.
const (
	maxSide    = 4096
	maxMapData = 64 << 20
)

func (m *Maps) add(hash, encoded []byte) error {
	if m.get(hash) != nil {
		return nil
	}
	var data proto.MapData
	intact := bytes.Equal(proto.MapHash(encoded), hash) && protobuf.Unmarshal(encoded, &data) == nil
	if !intact {
		return errors.New("the server sent a damaged map")
	}
	if data.Width > maxSide || data.Height > maxSide {
		return fmt.Errorf("the server sent a map of %d×%d cells", data.Width, data.Height)
	}
	width, height := int(data.Width), int(data.Height)
	blocked := make([]bool, width*height)
	for i := range blocked {
		blocked[i] = data.IsBlocked(i%width, i/width)
	}
	area, warps := new(Map), make([]nav.Warp, len(data.Warps))
	for i, w := range data.Warps {
		warps[i].Area = nav.Rect{
			X: int32(w.X), Y: int32(w.Y), Width: int32(min(w.Width, maxSide)), Height: int32(min(w.Height, maxSide)),
		}
		warps[i].Gaps, area.Exits = w.Gaps, append(area.Exits, w.To)
		if !w.Dungeon {
			area.Onward = append(area.Onward, w.To)
		}
	}
	for _, edge := range data.Edges {
		if !edge.Dungeon {
			area.Onward = append(area.Onward, edge.To)
		}
	}
	area.Origin = nav.Cell{X: data.Origin.GetX(), Y: data.Origin.GetY()}
	area.Grid = nav.NewGrid(width, height, blocked, warps)
	m.Add(hash, data.Name, area)
	return nil
}

// download is the map that a session is fetching, one chunk at a time.
type download struct {
	active bool
	data   []byte
}

// fetchMap gives the view its map, or asks for it.
func (s *Session) fetchMap() {
	if s.View == nil {
		return
	}
	s.View.setArea(s.maps.get(s.View.MapHash))
	if s.View.Area == nil && !s.download.active {
		s.download.active = true
		s.askForChunk(s.View.MapHash, 0)
	}
}

func (s *Session) askForChunk(hash []byte, chunk uint32) {
	s.mustSend(&proto.ClientMessage{Body: &proto.ClientMessage_GetMap{GetMap: &proto.GetMap{Hash: hash, Chunk: chunk}}})
}

func (s *Session) addChunk(c *proto.MapChunk) error {
	if !s.download.active {
		return nil // the caller asked for this one itself
	}
	s.download.data = append(s.download.data, c.Data...)
	if c.Chunk+1 < c.Chunks && len(s.download.data) < maxMapData {
		s.askForChunk(c.Hash, c.Chunk+1)
		return nil
	}
	data := s.download.data
	s.download = download{}
	if err := s.maps.add(c.Hash, data); err != nil {
		return err
	}
	s.fetchMap() // the character may have moved on meanwhile
	return nil
}
