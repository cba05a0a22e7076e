package tiled

import (
	"io/fs"
	"math"
	"path"
	"regexp"
	"strconv"
)

// Placement is where a .world file puts a map.
type Placement struct {
	File string
	// X and Y are the world's pixel at which the map has its own (0, 0).
	X, Y int
	// Line is that of the entry or the pattern. Matched is true for a pattern.
	Line    int
	Matched bool
}

// ReadWorld reads a .world file: first the maps that it lists, and then the files of its own folder that
// its patterns match. The sizes in it are left out, because the editor does not keep them up to date.
func ReadWorld(files fs.FS, file string) ([]Placement, error) {
	root, err := parseFile(files, file, "world")
	if err != nil {
		return nil, err
	}
	var placements []Placement
	for e := range root.all("map") {
		var numbers numberReader
		p := Placement{File: e.pathIn("filename"), Line: e.line}
		p.X, p.Y = numbers.whole(e, "x", 0), numbers.whole(e, "y", 0)
		if numbers.err != nil {
			return nil, numbers.err
		}
		if e.text("filename") == "" {
			return nil, e.errorf("the map has no fileName")
		}
		placements = append(placements, p)
	}
	for e := range root.all("pattern") {
		matched, err := matchMaps(files, e)
		if err != nil {
			return nil, err
		}
		placements = append(placements, matched...)
	}
	return placements, nil
}

// matchMaps places the files whose names hold the two numbers that a pattern looks for.
func matchMaps(files fs.FS, e *element) (placements []Placement, err error) {
	pattern, err := regexp.Compile(e.text("regexp"))
	if err != nil {
		return nil, e.errorf("regexp: %v", err)
	}
	if groups := pattern.NumSubexp(); groups != 2 {
		return nil, e.errorf("the regexp %q needs two groups, for x and y, and has %d", pattern, groups)
	}
	var numbers numberReader
	scaleX, scaleY := numbers.whole(e, "multiplierx", 1), numbers.whole(e, "multipliery", 1)
	offsetX, offsetY := numbers.whole(e, "offsetx", 0), numbers.whole(e, "offsety", 0)
	if numbers.err != nil {
		return nil, numbers.err
	}
	if scaleX == 0 || scaleY == 0 {
		return nil, e.errorf("multiplierX and multiplierY must not be 0")
	}
	folder := path.Dir(e.file)
	entries, err := fs.ReadDir(files, folder)
	if err != nil {
		return nil, e.errorf("%v", err)
	}
	for _, entry := range entries {
		match := pattern.FindStringSubmatch(entry.Name())
		if match == nil || entry.IsDir() || entry.Name()[0] == '.' {
			continue
		}
		x, errX := strconv.ParseInt(match[1], 10, 32)
		y, errY := strconv.ParseInt(match[2], 10, 32)
		if errX != nil || errY != nil {
			return nil, e.errorf("the regexp finds %q and %q in %s; both must be whole numbers",
				match[1], match[2], entry.Name())
		}
		placements = append(placements, Placement{
			File: path.Join(folder, entry.Name()), Line: e.line, Matched: true,
			X: int(x)*scaleX + offsetX, Y: int(y)*scaleY + offsetY,
		})
	}
	return placements, nil
}

// whole returns a whole number of 32 bits, or the fallback if the attribute is absent.
func (r *numberReader) whole(e *element, attribute string, fallback int) int {
	if e.text(attribute) == "" {
		return fallback
	}
	n := r.real(e, attribute)
	if (n != math.Trunc(n) || math.Abs(n) > math.MaxInt32) && r.err == nil {
		r.err = e.errorf("%s must be a whole number of at most 9 digits, not %q", attribute, e.text(attribute))
	}
	return int(n)
}
