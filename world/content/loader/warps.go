package loader

import (
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/tiled"
)

// warpReader recognises warps and doors, and finds where they lead.
type warpReader struct {
	*state
	pattern     *regexp.Regexp // tiled.warp.pattern, or nil
	commands    [][]string     // the words with which the pattern begins
	doorTargets map[*tiled.Object]bool
}

// warpGroups is what tiled.warp.pattern must find.
var warpGroups = [3]string{"map", "x", "y"}

func (r *warpReader) compileWarpPattern() {
	text, at := r.manifest.Tiled.Warp.Pattern, r.manifest.at("tiled", "warp", "pattern")
	if text == "" {
		return
	}
	r.report.unread["warp"] = true
	pattern, err := regexp.Compile(text)
	if err != nil {
		r.report.add(Error, at, "tiled.warp.pattern: %v", err)
		return
	}
	for _, group := range warpGroups {
		if pattern.SubexpIndex(group) < 0 {
			r.report.add(Error, at, "tiled.warp.pattern has no group (?P<%s>...)", group)
			return
		}
	}
	r.pattern, r.commands, r.report.unread["warp"] = pattern, commandsOf(pattern), false
}

// isWarp decides by the class, and by the pattern if there is one. A door's target needs no destination.
func (r *warpReader) isWarp(o *tiled.Object) bool {
	class := r.manifest.Tiled.Warp.Class
	if !hasClass(*o, class) && (class != "" || r.pattern == nil) {
		return false
	}
	if r.pattern == nil && !r.doorTargets[o] {
		return true
	}
	_, err := r.destinationText(*o)
	return err == nil
}

// addWarp adds a warp or a door that leads to a place, or switches it off because of an error.
func (r *warpReader) addWarp(d *draft, kind string, o tiled.Object, to nav.Place, err error) {
	d.counts.Warps++
	area, gaps := d.patchOf(o.Shape)
	if err == nil && d.freeCells(area, gaps).Len() == 0 {
		err = errors.New("it has no free cell to step on")
	}
	if err != nil {
		d.counts.BrokenWarps++
		r.report.switchOff(source{d.file, o.Line}, describe(kind, o), err)
		return
	}
	d.warpObjects = append(d.warpObjects, o)
	d.warps = append(d.warps, nav.Warp{Area: area, Gaps: gaps, To: to})
}

func (r *warpReader) destination(from *draft, o tiled.Object) (nav.Place, error) {
	text, err := r.destinationText(o)
	if err != nil {
		return nav.Place{}, err
	}
	to := from
	if m := r.maps.findMapFrom(path.Dir(from.file), text[0]); m != nil {
		to, text[0] = r.maps.drafts[m.Index], m.Name
	}
	tile := [2]int{1, 1}
	if r.manifest.Tiled.Warp.Units == "pixels" {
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
	place, err := r.maps.resolve(content.Location{Map: text[0], X: cell[0], Y: cell[1]})
	if err != nil {
		return place, fmt.Errorf("it leads to %w", err)
	}
	return place, nil
}

// destinationText returns a warp's map, x and y as the file spells them.
func (r *warpReader) destinationText(o tiled.Object) (text [3]string, err error) {
	if r.report.unread["warp"] {
		return text, errReported
	}
	if pattern := r.pattern; pattern != nil {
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
	rules := r.manifest.Tiled.Warp
	for i, property := range []string{rules.Map, rules.X, rules.Y} {
		text[i], _ = o.Properties.Get(property)
		if text[i] == "" {
			return text, r.manifest.missingProperty(o, property, "")
		}
	}
	return text, nil
}
