package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"unicode"

	"github.com/klauspost/compress/zstd"
)

// gidMask clears the bits of a global tile id that flip or turn the tile.
const gidMask = 1<<28 - 1

// IsEmpty reports whether a global tile id, with its flip bits, stands for no tile.
func IsEmpty(gid uint32) bool { return gid&gidMask == 0 }

// LayerKind says what a layer holds.
type LayerKind string

// The kinds of layer.
const (
	TileLayer   LayerKind = "layer"
	ObjectLayer LayerKind = "objectgroup"
	ImageLayer  LayerKind = "imagelayer"
)

// Layer is a layer of tiles, of objects or of one image.
type Layer struct {
	Kind LayerKind
	Line int
	// Path is the names of its groups and then its own, with '/' between.
	Name, Path string
	// Opacity is 0 if it or a group that it is in is hidden. Offset is in pixels.
	Opacity float64
	Offset  Point

	bounds   box // the map's
	infinite bool
	element  *element
	group    *Layer // the one that it is in, or nil
}

// FlippedTiles decodes a tile layer: a global tile id for each cell, row by row, with 0
// for none and with the flip bits.
func (l Layer) FlippedTiles() ([]uint32, error) {
	data := l.element.first("data")
	if data == nil {
		return nil, l.element.errorf("layer %q has no data", l.Name)
	}
	if data.first("chunk") == nil && !l.infinite {
		return l.decode(data, data, l.bounds, "the map")
	}
	tiles := make([]uint32, l.bounds.cells())
	for chunk := range data.all("chunk") {
		at, err := boxOf(chunk)
		if err != nil {
			return nil, err
		}
		if l.bounds.around(at) != l.bounds {
			return nil, chunk.errorf("layer %q has a chunk outside the map, which is not infinite", l.Name)
		}
		part, err := l.decode(data, chunk, at, "the chunk")
		if err != nil {
			return nil, err
		}
		for row := range at.height {
			copy(tiles[(at.y-l.bounds.y+row)*l.bounds.width+at.x-l.bounds.x:], part[row*at.width:][:at.width])
		}
	}
	return tiles, nil
}

// decode returns the tiles in part, which is the layer's data or a chunk of that.
func (l Layer) decode(data, part *element, size box, what string) ([]uint32, error) {
	tiles, err := decodeTiles(data, part, size.cells())
	switch {
	case err != nil:
		return nil, part.errorf("layer %q: %v", l.Name, err)
	case len(tiles) > size.cells():
		return nil, part.errorf("layer %q has more tiles than %s's %d cells", l.Name, what, size.cells())
	case len(tiles) < size.cells():
		return nil, part.errorf("layer %q has %d tiles, but %s has %d cells", l.Name, len(tiles), what, size.cells())
	}
	return tiles, nil
}

// decodeTiles stops after one tile too many, so that a compression bomb is never expanded.
func decodeTiles(data, part *element, cells int) ([]uint32, error) {
	switch encoding := data.word("encoding"); encoding {
	case "base64":
		return decodeBase64(part.content, data.word("compression"), cells+1)
	case "csv":
		return decodeCSV(bytes.TrimRight(part.content, ", \t\r\n"), cells+1)
	case "":
		return decodeElements(part, cells+1)
	default:
		return nil, fmt.Errorf("unknown encoding %q", encoding)
	}
}

func decodeElements(part *element, most int) (tiles []uint32, err error) {
	for tile := range part.all("tile") {
		tiles, err = appendTile(tiles, []byte("0"+tile.text("gid")))
		if err != nil || len(tiles) == most {
			break
		}
	}
	return tiles, err
}

func decodeCSV(text []byte, most int) (tiles []uint32, err error) {
	const safeDigits = 9 // so many always fit in a tile id
	tiles = make([]uint32, 0, min(len(text)/2+1, most))
	for start := 0; start <= len(text) && len(tiles) < most && err == nil; {
		// Nearly every field is a few digits and a comma, which is worth a loop of its own.
		end, gid := start, uint32(0)
		for ; end < len(text) && text[end]-'0' <= 9; end++ {
			gid = gid*10 + uint32(text[end]-'0')
		}
		if end > start && end-start <= safeDigits && end < len(text) && text[end] == ',' {
			tiles, start = append(tiles, gid), end+1
			continue
		}
		field, _, _ := bytes.Cut(text[start:], []byte(","))
		tiles, err = appendTile(tiles, field)
		start += len(field) + 1
	}
	return tiles, err
}

func appendTile(tiles []uint32, field []byte) ([]uint32, error) {
	field = bytes.Trim(field, "\" \t\r\n")
	gid, err := strconv.ParseUint(string(field), 10, 32)
	if err != nil {
		return nil, fmt.Errorf("tile %d is %.20q, which is not a tile id", len(tiles)+1, field)
	}
	return append(tiles, uint32(gid)), nil
}

func decodeBase64(text []byte, compression string, most int) ([]uint32, error) {
	text = bytes.TrimSpace(text)
	if bytes.ContainsFunc(text, unicode.IsSpace) {
		text = bytes.Join(bytes.Fields(text), nil)
	}
	source, err := decompress(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text)), compression)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	tiles := tileWriter{tiles: make([]uint32, 0, most)}
	if _, err := io.Copy(&tiles, io.LimitReader(source, int64(most)*4)); err != nil {
		return nil, fmt.Errorf("the data is damaged: %w", err)
	}
	return tiles.tiles, nil
}

// tileWriter turns bytes into tile ids, four at a time and the lowest first.
type tileWriter struct {
	tiles   []uint32
	pending []byte
}

func (w *tileWriter) Write(data []byte) (int, error) {
	w.pending = append(w.pending, data...)
	rest := w.pending
	for ; len(rest) >= 4; rest = rest[4:] {
		w.tiles = append(w.tiles, binary.LittleEndian.Uint32(rest))
	}
	w.pending = append(w.pending[:0], rest...)
	return len(data), nil
}

func decompress(source io.Reader, compression string) (io.ReadCloser, error) {
	switch compression {
	case "":
		return io.NopCloser(source), nil
	case "zlib":
		return zlib.NewReader(source)
	case "gzip":
		return gzip.NewReader(source)
	case "zstd":
		decoder, err := zstd.NewReader(source,
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(4*MaxSide*MaxSide))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, fmt.Errorf("unknown compression %q", compression)
}
