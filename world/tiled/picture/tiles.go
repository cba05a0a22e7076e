package picture

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/klauspost/compress/zlib"

	"github.com/tickhold/tickhold/world/tiled"
)

// chunkSide is the side of the squares of cells in which the page downloads a map, so that it holds only the
// part near the character.
const chunkSide = 128

// Tiles is a tile layer. Its cells are in [Picture.Chunk].
type Tiles struct {
	X float64 `json:"x"` // its offset
	Y float64 `json:"y"`

	// Reach is the left, top, right and bottom of the box around all its sprites, from the top left of their cell.
	Reach [4]float64 `json:"reach"`

	chunks map[[2]int][]byte
}

// Chunk returns a square of cells for each of the picture's layers, counted in squares from the top left. Each is nil
// if it has no tiles. Otherwise it is zlib data: row by row, the number of each cell's sprite or 0, in four bytes with
// the lowest first. It returns false for a square outside the map.
func (p *Picture) Chunk(column, row int) (layers [][]byte, ok bool) {
	if min(column, row) < 0 || column > (p.Width-1)/chunkSide || row > (p.Height-1)/chunkSide {
		return nil, false
	}
	layers = make([][]byte, len(p.Layers))
	for i, l := range p.Layers {
		if l.Tiles != nil {
			layers[i] = l.Tiles.chunks[[2]int{column, row}]
		}
	}
	return layers, true
}

// readTiles returns nil for a layer that has nothing to draw.
func (b *builder) readTiles(l tiled.Layer) *Tiles {
	cells, err := l.FlippedTiles()
	b.report(err)
	tiles := &Tiles{X: l.Offset.X, Y: l.Offset.Y, chunks: map[[2]int][]byte{}}
	sprites := map[uint32]uint32{0: 0} // by global tile id
	var lastTile, lastSprite uint32
	for i, gid := range cells {
		if gid != lastTile {
			sprite, known := sprites[gid]
			if !known && len(sprites) <= maxFrames {
				sprite = b.spriteOfTile(l, gid)
				sprites[gid] = sprite
				if sprite != 0 {
					tiles.Reach = around(tiles.Reach, b.Sprites[sprite-1])
				}
			}
			lastTile, lastSprite = gid, sprite
		}
		cells[i] = lastSprite
	}
	if tiles.Reach == [4]float64{} {
		return nil
	}
	tiles.pack(cells, b.Width, b.Height)
	return tiles
}

func (b *builder) spriteOfTile(l tiled.Layer, gid uint32) uint32 {
	frames, err := b.m.Frames(gid)
	b.report(err)
	sprite := b.addSprite(frames)
	if sprite == 0 {
		return 0
	}
	box := around([4]float64{}, b.Sprites[sprite-1])
	if max(max(-box[0], box[2])/float64(b.TileWidth), max(-box[1], box[3])/float64(b.TileHeight)) > maxReach {
		b.reportAt(l.Line, "the layer %q has tiles that reach over %d cells from their own, and those are not drawn; "+
			"make them tile objects", l.Name, maxReach)
		return 0
	}
	return sprite
}

// around returns a box, grown to hold every frame of a sprite.
func around(box [4]float64, sprite []Frame) [4]float64 {
	for _, f := range sprite {
		m, width, height := f.Matrix, float64(f.Part[2]), float64(f.Part[3])
		for _, corner := range [][2]float64{{0, 0}, {width, 0}, {0, height}, {width, height}} {
			x, y := m[0]*corner[0]+m[2]*corner[1]+m[4], m[1]*corner[0]+m[3]*corner[1]+m[5]
			box = [4]float64{
				min(box[0], math.Floor(x)), min(box[1], math.Floor(y)),
				max(box[2], math.Ceil(x)), max(box[3], math.Ceil(y)),
			}
		}
	}
	return box
}

func (t *Tiles) pack(cells []uint32, width, height int) {
	var packed bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed) // the level is valid
	raw := make([]byte, 4*chunkSide*chunkSide)
	for top := 0; top < height; top += chunkSide {
		for left := 0; left < width; left += chunkSide {
			clear(raw)
			var used uint32
			for y := range min(chunkSide, height-top) {
				for x, sprite := range cells[(top+y)*width+left:][:min(chunkSide, width-left)] {
					binary.LittleEndian.PutUint32(raw[4*(y*chunkSide+x):], sprite)
					used |= sprite
				}
			}
			if used == 0 {
				continue
			}
			packed.Reset()
			packer.Reset(&packed)
			_, _ = packer.Write(raw) // writing to memory cannot fail
			_ = packer.Close()
			t.chunks[[2]int{left / chunkSide, top / chunkSide}] = bytes.Clone(packed.Bytes())
		}
	}
}
