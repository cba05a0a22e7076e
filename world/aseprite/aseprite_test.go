package aseprite_test

import (
	"slices"
	"testing"

	"github.com/tickhold/tickhold/world/aseprite"
)

const hash = `{ "frames": {
   "hero 9.aseprite": { "frame": { "x": 0, "y": 0, "w": 8, "h": 9 }, "rotated": false, "trimmed": true,
    "spriteSourceSize": { "x": 4, "y": 7, "w": 8, "h": 9 }, "sourceSize": { "w": 16, "h": 16 }, "duration": 80 },
   "hero 10.aseprite": { "frame": { "x": 8, "y": 0, "w": 16, "h": 16 } }
 },
 "meta": { "app": "https://www.aseprite.org/", "image": "C:\\art\\hero.png", "scale": "1", "layers": [{ "name": "a" }],
  "frameTags": [
   { "name": "Walk", "from": 0, "to": 1, "direction": "pingpong", "color": "#000000ff", "repeat": "3" }
  ] } }`

func TestAHashKeepsTheOrderOfTheFile(t *testing.T) {
	s, fault := aseprite.Parse([]byte(hash))
	if fault != nil {
		t.Fatal(fault)
	}
	frames := []aseprite.Frame{
		{
			InImage: aseprite.Box{W: 8, H: 9}, InSprite: aseprite.Box{X: 4, Y: 7, W: 8, H: 9},
			Size: aseprite.Box{W: 16, H: 16}, Milliseconds: 80, Line: 2,
		},
		{InImage: aseprite.Box{X: 8, W: 16, H: 16}, Size: aseprite.Box{W: 16, H: 16}, Milliseconds: 100, Line: 4},
	}
	tags := []aseprite.Tag{{Name: "Walk", To: 1, Direction: "pingpong", Repeat: 3, Line: 8}}
	if s.Image != "C:/art/hero.png" || !slices.Equal(s.Frames, frames) || !slices.Equal(s.Tags, tags) {
		t.Errorf("it is read as %+v", s)
	}
}

func TestATagIsPlayedAsInAseprite(t *testing.T) {
	for _, c := range []struct {
		tag   aseprite.Tag
		want  []int
		stops bool
	}{
		{aseprite.Tag{From: 1, To: 3, Direction: "forward"}, []int{1, 2, 3}, false},
		{aseprite.Tag{From: 1, To: 3, Direction: "reverse"}, []int{3, 2, 1}, false},
		{aseprite.Tag{From: 1, To: 4, Direction: "pingpong"}, []int{1, 2, 3, 4, 3, 2}, false},
		{aseprite.Tag{From: 1, To: 3, Direction: "pingpong_reverse"}, []int{3, 2, 1, 2}, false},
		{aseprite.Tag{From: 1, To: 2, Direction: "pingpong"}, []int{1, 2}, false},
		{aseprite.Tag{From: 1, To: 1, Direction: "pingpong"}, []int{1}, false},
		{aseprite.Tag{From: 1, To: 2, Direction: "forward", Repeat: 2}, []int{1, 2, 1, 2}, true},
		{aseprite.Tag{From: 1, To: 3, Direction: "pingpong", Repeat: 2}, []int{1, 2, 3, 2, 1}, true},
		{aseprite.Tag{From: 1, To: 2, Direction: "forward", Repeat: 9999}, []int{1, 2}, false},
	} {
		if got, stops := c.tag.Sequence(100); !slices.Equal(got, c.want) || stops != c.stops {
			t.Errorf("%+v plays %v, and stops: %v", c.tag, got, stops)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(hash))
	f.Add([]byte(`{"frames": [{}], "meta": {"frameTags": [{}, null]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, fault := aseprite.Parse(data)
		if fault != nil {
			return
		}
		for _, tag := range s.Tags {
			if frames, _ := tag.Sequence(100); slices.Min(frames) < 0 || slices.Max(frames) >= len(s.Frames) {
				t.Errorf("%+v plays %v of %d frames", tag, frames, len(s.Frames))
			}
		}
	})
}
