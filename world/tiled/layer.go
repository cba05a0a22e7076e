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

	"github.com/klauspost/compress/zstd"
)

// gidMask clears the bits of a global tile id that flip or turn the tile.
const gidMask = 1<<28 - 1

// IsEmpty reports whether a global tile id, with its flip bits, stands for no tile.
func IsEmpty(gid uint32) bool { return gid&gidMask == 0 }

// Layer is a tile layer.
type Layer struct {
	// Path is the names of its groups and then its own, with '/' between.
	Name, Path string
	// Opacity is 0 if it or a group that it is in is hidden. Offset is in pixels.
	Opacity float64
	Offset  Point

	bounds   box // the map's
	infinite bool
	element  *element
}

// FlippedTiles decodes the layer: a global tile id for each cell, row by row, with 0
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

func decodeTiles(data, part *element, cells int) ([]uint32, error) {
	var fields [][]byte
	switch encoding := data.word("encoding"); encoding {
	case "base64":
		return decodeBase64(part.content, data.word("compression"), cells)
	case "csv":
		fields = bytes.SplitN(bytes.TrimRight(part.content, ", \t\r\n"), []byte(","), cells+2)
	case "":
		for tile := range part.all("tile") {
			fields = append(fields, []byte("0"+tile.text("gid")))
		}
	default:
		return nil, fmt.Errorf("unknown encoding %q", encoding)
	}
	tiles := make([]uint32, min(len(fields), cells+1))
	for i := range tiles {
		field := bytes.Trim(fields[i], "\" \t\r\n")
		gid, err := strconv.ParseUint(string(field), 10, 32)
		if err != nil {
			return nil, fmt.Errorf("tile %d is %.20q, which is not a tile id", i+1, field)
		}
		tiles[i] = uint32(gid)
	}
	return tiles, nil
}

func decodeBase64(text []byte, compression string, cells int) ([]uint32, error) {
	text = bytes.Join(bytes.Fields(text), nil)
	source, err := decompress(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text)), compression)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	// Reading stops after one tile too many, so that a compression bomb is never expanded.
	raw, err := io.ReadAll(io.LimitReader(source, int64(cells+1)*4))
	if err != nil {
		return nil, fmt.Errorf("the data is damaged: %w", err)
	}
	tiles := make([]uint32, len(raw)/4)
	for i := range tiles {
		tiles[i] = binary.LittleEndian.Uint32(raw[4*i:])
	}
	return tiles, nil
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
