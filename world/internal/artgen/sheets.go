package main

import (
	"fmt"
	"image"
	"path"
	"strings"
)

// animation is one row of a sheet.
type animation struct {
	name   string
	each   int // milliseconds
	frames []picture
}

// files is what is to be written into a folder, by path. Each is an *image.NRGBA or a []byte.
type files map[string]any

// grid adds NAME.png, which has the given part of each frame, with a row for each animation.
func (f files) grid(name string, part image.Rectangle, rows []animation) {
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row.frames))
	}
	img := image.NewNRGBA(image.Rect(0, 0, columns*part.Dx(), len(rows)*part.Dy()))
	for y, row := range rows {
		for x, frame := range row.frames {
			frame.copyTo(img, pt(x*part.Dx(), y*part.Dy()), part, 1)
		}
	}
	f[name+".png"] = img
}

// aseprite adds NAME.png and NAME.json, as Aseprite exports a sheet by rows, with trimmed frames and with tags.
func (f files) aseprite(name string, part image.Rectangle, rows []animation) {
	f.grid(name, part, rows)
	rectangle := func(r image.Rectangle) string {
		return fmt.Sprintf(`{"x":%d,"y":%d,"w":%d,"h":%d}`, r.Min.X, r.Min.Y, r.Dx(), r.Dy())
	}
	var frames, tags []string
	for y, row := range rows {
		tags = append(tags, fmt.Sprintf(`{"name":%q,"from":%d,"to":%d,"direction":"forward"}`,
			row.name, len(frames), len(frames)+len(row.frames)-1))
		for x, frame := range row.frames {
			used := frame.bounds().Intersect(part).Sub(part.Min)
			if used.Empty() {
				used = image.Rect(0, 0, 1, 1)
			}
			frames = append(frames, fmt.Sprintf(`{"filename":"%d","frame":%s,"rotated":false,"trimmed":true,`+
				`"spriteSourceSize":%s,"sourceSize":{"w":%d,"h":%d},"duration":%d}`, len(frames),
				rectangle(used.Add(pt(x*part.Dx(), y*part.Dy()))), rectangle(used), part.Dx(), part.Dy(), row.each))
		}
	}
	size := f[name+".png"].(*image.NRGBA).Rect
	f[name+".json"] = fmt.Appendf(nil, asepriteJSON, strings.Join(frames, ",\n  "), path.Base(name)+".png",
		size.Dx(), size.Dy(), strings.Join(tags, ",\n   "))
}

const asepriteJSON = `{"frames":[
  %s
 ],
 "meta":{"image":%q,"format":"RGBA8888","size":{"w":%d,"h":%d},"scale":"1",
  "frameTags":[
   %s
  ]}}
`

// sequence returns the frames that a function gives for 0 to n-1.
func sequence(n int, frame func(i int) picture) []picture {
	frames := make([]picture, n)
	for i := range frames {
		frames[i] = frame(i)
	}
	return frames
}
