package main

import (
	"embed"
	"fmt"
	"image"
	"log"
	"strings"
	"sync"
)

//go:embed sources
var sources embed.FS

type sourceLine struct {
	place string // file:line
	words []string
}

// sourceLines returns the lines of a file that are neither blank nor comments.
func sourceLines(name string) (lines []sourceLine) {
	text, err := sources.ReadFile("sources/" + name)
	if err != nil {
		log.Fatal(err)
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		if words := strings.Fields(line); len(words) > 0 && !strings.HasPrefix(words[0], "#") {
			lines = append(lines, sourceLine{fmt.Sprintf("sources/%s:%d", name, i+1), words})
		}
	}
	return lines
}

// section is a line "= NAME ...", and the lines up to the next such line.
type section struct {
	heading sourceLine
	lines   []sourceLine
}

var sections = sync.OnceValue(func() map[string]*section {
	all := map[string]*section{}
	for _, name := range []string{"people", "beasts", "objects", "scenery", "icons", "letters", "music"} {
		var last *section
		for _, line := range sourceLines(name + ".txt") {
			switch {
			case line.words[0] == "=" && len(line.words) > 1 && all[line.words[1]] == nil:
				last = &section{heading: line}
				all[line.words[1]] = last
			case line.words[0] == "=" || last == nil:
				log.Fatalf(`%s: expected "= NAME", with a name that is not used yet`, line.place)
			default:
				last.lines = append(last.lines, line)
			}
		}
	}
	return all
})

func findSection(name string) *section {
	s := sections()[name]
	if s == nil || len(s.lines) == 0 {
		log.Fatalf(`no file in sources has anything under "= %s"`, name)
	}
	return s
}

// frames returns the drawings that stand side by side under a name. The origin of each is the middle of its bottom
// edge, unless the heading ends in "at X Y".
func (d dye) frames(name string) []picture {
	s := findSection(name)
	first := s.lines[0].words
	origin := image.Pt(len(first[0])/2, len(s.lines))
	if rest := strings.Join(s.heading.words[2:], " "); rest != "" {
		if _, err := fmt.Sscanf(rest, "at %d %d", &origin.X, &origin.Y); err != nil {
			log.Fatalf(`%s: only "at X Y" may follow the name`, s.heading.place)
		}
	}
	frames := make([]picture, len(first))
	for i := range frames {
		frames[i] = picture{}
		for y, line := range s.lines {
			if len(line.words) != len(first) || len(line.words[i]) != len(first[0]) {
				log.Fatalf("%s: each row of %s needs %d words of %d letters", line.place, name, len(first),
					len(first[0]))
			}
			for x, letter := range line.words[i] {
				if _, ok := palette()[letter]; !ok {
					log.Fatalf("%s: %q is not a letter of palette.txt", line.place, letter)
				}
				frames[i].dot(x-origin.X, y-origin.Y, d.ink(letter))
			}
		}
	}
	return frames
}

func (d dye) drawing(name string) picture { return d.frames(name)[0] }

func frames(name string) []picture { return dye("").frames(name) }

func drawing(name string) picture { return frames(name)[0] }
