package tiled

import (
	"encoding/hex"
	"image/color"
	"strconv"
	"strings"
)

// Image is an image that a tileset or an image layer names.
type Image struct {
	// File is its path, or empty if there is none. Width and Height are 0 if they are not known.
	File          string
	Width, Height int

	element *element
}

// imageOf reads an image's element, which may be nil.
func (r *Reader) imageOf(e *element, numbers *numberReader) Image {
	if e == nil {
		return Image{}
	}
	image := Image{Width: int(numbers.real(e, "width")), element: e}
	image.Height, _ = strconv.Atoi(e.text("height")) // a sheet's tiles are found without it
	if e.text("source") != "" {
		image.File = e.pathIn("source")
		if image.Width == 0 && r.ImageSize != nil {
			image.Width, image.Height = r.ImageSize(image.File)
		}
	}
	return image
}

// Embedded reports whether the image's pixels are in the map or tileset itself.
func (i Image) Embedded() bool { return i.element != nil && i.element.first("data") != nil }

// Transparent returns the colour that stands for no colour in the image. It is the zero value if there is none.
func (i Image) Transparent() (color.NRGBA, error) { return i.element.colour("trans", color.NRGBA{}) }

// Errorf returns an [*Error] at the line that names the image.
func (i Image) Errorf(format string, args ...any) error { return i.element.errorf(format, args...) }

// colour reads an attribute of the form #RRGGBB or #AARRGGBB. The # may be left out.
func (e *element) colour(attribute string, otherwise color.NRGBA) (color.NRGBA, error) {
	text := e.text(attribute)
	c, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
	switch {
	case text == "":
		return otherwise, nil
	case err == nil && len(c) == 3:
		return color.NRGBA{c[0], c[1], c[2], 255}, nil
	case err == nil && len(c) == 4:
		return color.NRGBA{c[1], c[2], c[3], c[0]}, nil
	}
	return otherwise, e.errorf("%s must be a colour of the form #RRGGBB or #AARRGGBB, not %.40q", attribute, text)
}
