package picture

import (
	"errors"
	"image"
	_ "image/gif" // these let DecodeConfig read a size
	_ "image/jpeg"
	_ "image/png"
	"io"
	"io/fs"
	"path"
	"strings"

	_ "golang.org/x/image/webp" // as above

	"github.com/tickhold/tickhold/world/tiled"
)

// mediaTypes is the kinds of image that a picture may use. None can hold a script.
var mediaTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
	".bmp": "image/bmp",
}

// MediaType returns the type of an image file by its name, or "" if a picture may not use it.
func MediaType(file string) string { return mediaTypes[strings.ToLower(path.Ext(file))] }

// Image is a file that the picture uses. The page asks for it by its index, and never learns its name.
type Image struct {
	File string `json:"-"`
	// Transparent is the CSS colour that stands for no colour in it, or empty.
	Transparent string `json:"transparent"`
}

// header is what the start of an image file says. The size is 0 if it cannot be read here.
type header struct {
	width, height int
	// unreadable is why the file cannot be opened, and damaged is true if it is not the image that its name says.
	unreadable error
	damaged    bool
}

func (b *builder) header(name string) header {
	h, known := b.headers[name]
	if !known && MediaType(name) != "" {
		h = readHeader(b.files, name)
		b.headers[name] = h
	}
	return h
}

func readHeader(files fs.FS, name string) header {
	file, err := files.Open(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return header{unreadable: err}
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return header{unreadable: errors.New("it is not a plain file")}
	}
	const maxHeader = 4 << 20
	config, _, err := image.DecodeConfig(io.LimitReader(file, maxHeader))
	hasDecoder := MediaType(name) != "image/bmp"
	return header{width: config.Width, height: config.Height, damaged: err != nil && hasDecoder}
}

// addImage returns the index of an image, if it can be drawn.
func (b *builder) addImage(i tiled.Image) (index int, ok bool) {
	h := b.header(i.File)
	switch {
	case i.File == "" && i.Embedded():
		b.report(i.Errorf("an image that is embedded in its tileset or map is not drawn; save it as a PNG file"))
	case i.File == "":
	case MediaType(i.File) == "":
		b.report(i.Errorf("the image %q is not drawn; save it as PNG, JPEG, GIF, WebP or BMP", i.File))
	case errors.Is(h.unreadable, fs.ErrNotExist):
		if !b.reported[i.File] {
			b.Missing, b.reported[i.File] = append(b.Missing, i), true
		}
	case h.unreadable != nil:
		b.report(i.Errorf("the image %q cannot be read: %v", i.File, h.unreadable))
	default:
		b.checkHeader(i, h)
		transparent, err := i.Transparent()
		b.report(err)
		image := Image{i.File, css(transparent)}
		if _, known := b.images[image]; !known {
			b.images[image], b.Images = len(b.Images), append(b.Images, image)
		}
		return b.images[image], true
	}
	return 0, false
}

// checkHeader only reports, because a browser may still make something of the file.
func (b *builder) checkHeader(i tiled.Image, h header) {
	if h.damaged {
		b.report(i.Errorf("the image %q is damaged, or is another kind of file; save it again", i.File))
	} else if h.width > 0 && i.Width != h.width {
		b.report(i.Errorf("the image %q is %d pixels wide, and was %d when this file was saved; "+
			"open this file in Tiled and save it again", i.File, h.width, i.Width))
	}
}

func (b *builder) liesInImage(s tiled.Sprite) bool {
	h := b.header(s.Image.File)
	if h.width > 0 && (s.X >= h.width || s.Y >= h.height) {
		b.report(s.Image.Errorf("%s uses tiles that lie outside the image %q, which has %d×%d pixels; "+
			"they are not drawn", b.source.File, s.Image.File, h.width, h.height))
		return false
	}
	return true
}
