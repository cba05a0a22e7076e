// Package aseprite reads the JSON that Aseprite exports with a sprite sheet.
package aseprite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Sheet describes the frames in one image.
type Sheet struct {
	// Image is the path that the export names, with forward slashes. It may be empty, or absolute.
	Image  string
	Frames []Frame
	Tags   []Tag
}

// Box is a rectangle, in pixels.
type Box struct{ X, Y, W, H int }

// Frame is one picture of the sprite.
type Frame struct {
	// InImage is where the sheet's image has it.
	InImage Box `json:"frame"`
	// InSprite is where that part lies within Size. It is smaller if the frame was trimmed.
	InSprite     Box  `json:"spriteSourceSize"`
	Size         Box  `json:"sourceSize"`
	Milliseconds int  `json:"duration"`
	Rotated      bool `json:"rotated"`
	Line         int  `json:"-"`
}

// Tag names a run of frames. From and To are indexes in the frames of its [Sheet].
type Tag struct {
	Name      string
	From, To  int
	Direction string
	// Repeat is how many passes it makes, or 0 for no end.
	Repeat count
	Line   int `json:"-"`
}

// count is a number that Aseprite writes in quotes.
type count int

func (c *count) UnmarshalJSON(data []byte) error {
	n, err := strconv.ParseUint(strings.Trim(string(data), `"`), 10, 16)
	if err != nil {
		return fmt.Errorf("a tag's repeat must be a number up to 65535, not %s", data)
	}
	*c = count(n)
	return nil
}

// Error is a mistake on a line of the file.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// usualMilliseconds is the duration of a new frame in Aseprite.
const usualMilliseconds = 100

// Parse reads an export in the hash or the array form.
func Parse(data []byte) (*Sheet, *Error) {
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(data[:min(int(bad.Offset), len(data))], []byte("\n"))
		return nil, &Error{line, "it is not JSON: " + bad.Error()}
	}
	p := &parser{data: data, json: json.NewDecoder(bytes.NewReader(data))}
	err := p.each(p.readTop)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("an export has no %s here; export the sheet again", wrong.Value)
	}
	if err != nil {
		return nil, &Error{p.lines + 1, err.Error()}
	}
	if fault := p.sheet.check(); fault != nil {
		return nil, fault
	}
	return &p.sheet, nil
}

// parser reads token by token, because the order of a hash's keys is that of the frames.
type parser struct {
	data           []byte
	json           *json.Decoder
	sheet          Sheet
	counted, lines int // there are so many line ends in the first bytes
}

// each calls read for each value of the object or the array that comes next.
func (p *parser) each(read func(key string) error) error {
	open, err := p.json.Token()
	if err != nil || open == nil {
		return err
	}
	if open != json.Delim('{') && open != json.Delim('[') {
		return fmt.Errorf("an export has a list or an object here, not %v; export the sheet again", open)
	}
	for p.json.More() && err == nil {
		var key json.Token
		if open == json.Delim('{') {
			key, _ = p.json.Token() // the syntax has been checked
		}
		next := len(p.data) - len(bytes.TrimLeft(p.data[p.json.InputOffset():], ", \t\r\n"))
		p.counted, p.lines = next, p.lines+bytes.Count(p.data[p.counted:next], []byte("\n"))
		name, _ := key.(string)
		err = read(name)
	}
	if err == nil {
		_, err = p.json.Token()
	}
	return err
}

func (p *parser) readTop(key string) error {
	switch key {
	case "frames":
		return p.each(p.readFrame)
	case "meta":
		return p.each(p.readMeta)
	}
	return p.json.Decode(new(json.RawMessage))
}

func (p *parser) readMeta(key string) error {
	switch key {
	case "image":
		err := p.json.Decode(&p.sheet.Image)
		p.sheet.Image = strings.ReplaceAll(p.sheet.Image, `\`, "/")
		return err
	case "frameTags":
		return p.each(p.readTag)
	}
	return p.json.Decode(new(json.RawMessage))
}

func (p *parser) readFrame(string) error {
	f := Frame{Line: p.lines + 1}
	err := p.json.Decode(&f)
	if f.Size == (Box{}) {
		f.Size = Box{W: f.InImage.W, H: f.InImage.H}
	}
	if f.Milliseconds <= 0 {
		f.Milliseconds = usualMilliseconds
	}
	p.sheet.Frames = append(p.sheet.Frames, f)
	return err
}

func (p *parser) readTag(string) error {
	tag := Tag{Direction: "forward", Line: p.lines + 1}
	err := p.json.Decode(&tag)
	p.sheet.Tags = append(p.sheet.Tags, tag)
	return err
}

var directions = []string{"forward", "reverse", "pingpong", "pingpong_reverse"}

func (s *Sheet) check() *Error {
	if len(s.Frames) == 0 {
		return &Error{1, "it has no frames; in Aseprite, use File > Export Sprite Sheet with JSON Data"}
	}
	for i, f := range s.Frames {
		if f.Rotated {
			return &Error{f.Line, fmt.Sprintf("frame %d is rotated; pack the sheet without rotation", i+1)}
		}
	}
	for _, tag := range s.Tags {
		if tag.From < 0 || tag.From > tag.To || tag.To >= len(s.Frames) {
			return &Error{tag.Line, fmt.Sprintf("the tag %q has the frames %d to %d, and the sheet has %d; "+
				"export all frames, with Ignore Empty off", tag.Name, tag.From+1, tag.To+1, len(s.Frames))}
		}
		if !slices.Contains(directions, tag.Direction) {
			return &Error{tag.Line, fmt.Sprintf("the tag %q has the direction %q, which is not one of %s",
				tag.Name, tag.Direction, strings.Join(directions, ", "))}
		}
	}
	return nil
}

// Sequence returns the indexes of a tag's frames as they are played, and whether they then stop. Repeats that would
// make more than most frames become a loop with no end.
func (t Tag) Sequence(most int) (frames []int, stops bool) {
	var pass []int
	for i := t.From; i <= t.To; i++ {
		pass = append(pass, i)
	}
	if strings.HasSuffix(t.Direction, "reverse") {
		slices.Reverse(pass)
	}
	stops = t.Repeat > 0 && int(t.Repeat)*len(pass) <= most
	passes := 1
	if stops {
		passes = int(t.Repeat)
	}
	if !strings.HasPrefix(t.Direction, "pingpong") || len(pass) == 1 {
		return slices.Repeat(pass, passes), stops
	}
	// The frame at each turn is shown once.
	frames = slices.Clone(pass)
	for range passes - 1 {
		slices.Reverse(pass)
		frames = append(frames, pass[1:]...)
	}
	if !stops {
		slices.Reverse(pass)
		frames = append(frames, pass[1:len(pass)-1]...)
	}
	return frames, stops
}
