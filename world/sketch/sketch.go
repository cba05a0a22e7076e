// Package sketch reads a small world, or some files of one, from a single text. A section whose name has a dot is a
// file, and any other is a map, with '#' for a wall and then its objects:
//
//	-- mobs.toml --
//	[wolf]
//	health = 5
//	-- town --
//	..#..
//	.....
//	warp 4,0 cave 1,1
//	spawn 0,1,2,1 wolf 3
//	graveyard 0,0
//	npc 1,0 smith
//	region 0,0,2,2 yard mood=calm
//
// An object is its class in Tiled, its area as x,y or x,y,width,height, and its name. A warp has its destination in
// place of a name, and a spawn its mob and count. Any KEY=VALUE is a property. A line such as "origin -4,0" makes a
// map infinite, with its top left there.
package sketch

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing/fstest"
)

const manifest = "world.toml"

var heading = regexp.MustCompile(`^-- (\S+) --\s*$`)

// Error is a mistake at a line of a sketch.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d of the sketch: %s", e.Line, e.Message) }

// Sketch is the files that a text draws.
type Sketch struct {
	Files fstest.MapFS

	// lines has, for each file, the line of its heading and then the line of the text for each of its own.
	lines    map[string][]int
	firstMap string
}

// Heading returns the name of the section that a line begins, if it begins one.
func Heading(line string) (name string, ok bool) {
	if !strings.HasPrefix(line, "-- ") {
		return "", false
	}
	match := heading.FindStringSubmatch(line)
	if match == nil {
		return "", false
	}
	return match[1], true
}

type section struct {
	name string
	line int
	body []string
}

// Parse reads a sketch. Only comments, which start with '#', may come before its first section. Any error is
// an [Error].
func Parse(text string) (*Sketch, error) {
	var sections []section
	number := 0
	for line := range strings.Lines(text) {
		number++
		name, isHeading := Heading(line)
		switch bare := strings.TrimSpace(line); {
		case isHeading:
			sections = append(sections, section{name: name, line: number})
		case len(sections) > 0:
			last := &sections[len(sections)-1]
			last.body = append(last.body, line)
		case bare != "" && bare[0] != '#':
			return nil, &Error{number, `this line is in no section; steps come after "-- script --"`}
		}
	}
	s := &Sketch{Files: fstest.MapFS{}, lines: map[string][]int{}}
	for _, section := range sections {
		if err := s.add(section); err != nil {
			return nil, err
		}
	}
	s.addStart()
	return s, nil
}

func (s *Sketch) add(from section) (err error) {
	name, body, lines := from.name, strings.Join(from.body, ""), []int{from.line}
	if !fs.ValidPath(name) || name == "." {
		const format = `%q is not a path inside the world's folder, such as "scripts/a.lua"`
		return &Error{from.line, fmt.Sprintf(format, name)}
	}
	if strings.Contains(name, ".") {
		for i := range from.body {
			lines = append(lines, from.line+1+i)
		}
	} else {
		if s.firstMap == "" {
			s.firstMap = name
		}
		name = "maps/" + name + ".tmx"
		body, lines, err = drawMap(from)
	}
	s.Files[name], s.lines[name] = &fstest.MapFile{Data: []byte(body)}, lines
	return err
}

// addStart has a world.toml that names no start begin at (0, 0) of the first map.
func (s *Sketch) addStart() {
	file := s.Files[manifest]
	if file == nil || s.firstMap == "" || strings.Contains(string(file.Data), "start =") {
		return
	}
	file.Data = append(fmt.Appendf(nil, "start = { map = %q, x = 0, y = 0 }\n", s.firstMap), file.Data...)
	s.lines[manifest] = append([]int{s.lines[manifest][0]}, s.lines[manifest]...)
}

// World returns the files as a whole world, with a world.toml even if the sketch has none.
func (s *Sketch) World() fstest.MapFS {
	if s.Files[manifest] == nil {
		s.Files[manifest], s.lines[manifest] = &fstest.MapFile{}, []int{1}
		s.addStart()
	}
	return s.Files
}

// Line returns the line of the sketch that a line of one of its files comes from, or 0 if it has no such file.
func (s *Sketch) Line(file string, line int) int {
	lines := s.lines[file]
	if len(lines) == 0 {
		return 0
	}
	return lines[min(line, len(lines)-1)]
}
