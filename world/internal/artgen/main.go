// Command artgen makes the pictures, sounds and music of the demo and of the homestead. "make generate" runs it at the
// top of the repository, and a test fails if the files there are not what it would write.
//
// To change the art, edit the folder sources. Each drawing there is a line "= NAME" and then rows of letters, which
// palette.txt gives colours. Drawings side by side are its views or frames. The program adds outlines, joins the parts
// of a figure in each of its poses, and computes what is better not drawn by hand: the edges of terrain, trees, roofs
// and effects. demo.go and homestead.go say which files each world gets.
package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"
	"path/filepath"
)

// folders returns what is to be written, by each world's folder in the repository.
func folders() map[string]files {
	return map[string]files{"world/demo/files": demoFiles(), "world/starter/templates/homestead": homesteadFiles()}
}

func main() {
	log.SetFlags(0)
	for folder, all := range folders() {
		if _, err := os.Stat(folder); err != nil {
			log.Fatalf("%v; run this at the top of the repository", err)
		}
		for name, content := range all {
			if err := write(filepath.Join(folder, name), content); err != nil {
				log.Fatal(err)
			}
		}
	}
}

func write(path string, content any) error {
	data, _ := content.([]byte)
	if img, ok := content.(*image.NRGBA); ok {
		var encoded bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&encoded, indexed(img)); err != nil {
			return err
		}
		data = encoded.Bytes()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

// indexed returns the image with a palette, which makes a smaller file, unless it has too many colours for one.
func indexed(img *image.NRGBA) image.Image {
	small, places := image.NewPaletted(img.Rect, nil), map[color.NRGBA]uint8{}
	for i := range small.Pix {
		c := img.NRGBAAt(i%small.Stride, i/small.Stride)
		if _, ok := places[c]; !ok {
			if len(places) == 256 {
				return img
			}
			places[c], small.Palette = uint8(len(places)), append(small.Palette, c)
		}
		small.Pix[i] = places[c]
	}
	return small
}
