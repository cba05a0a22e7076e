package content

import (
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// warpGroups is what tiled.warp.pattern must find.
var warpGroups = [3]string{"map", "x", "y"}

func (l *loader) compileWarpPattern() {
	text, at := l.manifest.Tiled.Warp.Pattern, l.inManifest("tiled", "warp", "pattern")
	if text == "" {
		return
	}
	l.unread["warp"] = true
	pattern, err := regexp.Compile(text)
	if err != nil {
		l.report.add(Error, at, "tiled.warp.pattern: %v", err)
		return
	}
	for _, group := range warpGroups {
		if pattern.SubexpIndex(group) < 0 {
			l.report.add(Error, at, "tiled.warp.pattern has no group (?P<%s>...)", group)
			return
		}
	}
	l.warpPattern, l.warpCommands, l.unread["warp"] = pattern, commandsOf(pattern), false
}

// isWarp goes by the class, and by the pattern if there is one. A door's target needs no destination.
func (l *loader) isWarp(o *tiled.Object) bool {
	class := l.manifest.Tiled.Warp.Class
	if !hasClass(*o, class) && (class != "" || l.warpPattern == nil) {
		return false
	}
	if l.warpPattern == nil && !l.doorTargets[o] {
		return true
	}
	_, err := l.destinationText(*o)
	return err == nil
}

// addWarp adds a warp or a door that leads to a place, or switches it off because of an error.
func (l *loader) addWarp(d *draft, kind string, o tiled.Object, to nav.Place, err error) {
	d.counts.Warps++
	area, gaps := d.patchOf(o.Shape)
	if err == nil && len(d.freeCells(area, gaps)) == 0 {
		err = errors.New("it has no free cell to step on")
	}
	if err != nil {
		d.counts.BrokenWarps++
		l.switchOff(source{d.file, o.Line}, describe(kind, o), err)
		return
	}
	d.warpObjects = append(d.warpObjects, o)
	d.warps = append(d.warps, nav.Warp{Area: area, Gaps: gaps, To: to})
}

func (l *loader) destination(from *draft, o tiled.Object) (nav.Place, error) {
	text, err := l.destinationText(o)
	if err != nil {
		return nav.Place{}, err
	}
	to := from
	if m := l.findMapFrom(path.Dir(from.file), text[0]); m != nil {
		to, text[0] = l.drafts[m.Index], m.Name
	}
	tile := [2]int{1, 1}
	if l.manifest.Tiled.Warp.Units == "pixels" {
		tile = [2]int{to.TileWidth, to.TileHeight}
	}
	var cell [2]int
	for axis, number := range text[1:] {
		n, err := strconv.ParseFloat(number, 64)
		if err != nil || !(math.Abs(n) < math.MaxInt32) {
			return nav.Place{}, fmt.Errorf("its destination's %c is %q, which is not a number", "xy"[axis], number)
		}
		cell[axis] = int(math.Floor(n / float64(tile[axis])))
	}
	place, err := l.resolve(location{text[0], cell[0], cell[1]})
	if err != nil {
		return place, fmt.Errorf("it leads to %w", err)
	}
	return place, nil
}

// destinationText returns a warp's map, x and y as the file spells them.
func (l *loader) destinationText(o tiled.Object) (text [3]string, err error) {
	if l.unread["warp"] {
		return text, errReported
	}
	if pattern := l.warpPattern; pattern != nil {
		for _, p := range o.Properties {
			if match := pattern.FindStringSubmatch(p.Value); match != nil {
				for i, group := range warpGroups {
					text[i] = strings.TrimSpace(match[pattern.SubexpIndex(group)])
				}
				return text, nil
			}
		}
		return text, errors.New("none of its properties matches tiled.warp.pattern")
	}
	rules := l.manifest.Tiled.Warp
	for i, property := range []string{rules.Map, rules.X, rules.Y} {
		if text[i], _ = o.Properties.Get(property); text[i] == "" {
			return text, l.lacks(o, property, "")
		}
	}
	return text, nil
}
