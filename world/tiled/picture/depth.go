package picture

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/tiled"
)

// Depth says where a layer is drawn in relation to the figures.
type Depth string

// These are the values of a layer's property "draw".
const (
	Under  Depth = "under"
	Sorted Depth = "sorted" // among the figures, by y
	Over   Depth = "over"
)

var (
	depths = []string{string(Under), string(Sorted), string(Over)}
	// These match whole names, so that "Overworld" and "Above ground" stay under the figures.
	sortedName = regexp.MustCompile(`(?i)^fringe[ _-]*\d*$`)
	overName   = regexp.MustCompile(`(?i)^(over|above)([ _-]*(player|figures))?[ _-]*\d*$`)
)

// depthOf takes the nearest property, or else the nearest name that has a meaning. A layer with neither stays
// with the one below it, which keeps the order that the editor shows.
func (b *builder) depthOf(l tiled.Layer, style tiled.LayerStyle, below Depth, lowest bool) Depth {
	for i, properties := range style.Properties {
		value, _ := properties.Get("draw")
		if word := strings.ToLower(value); slices.Contains(depths, word) {
			return Depth(word)
		} else if word != "" {
			b.reportAt(l.Line, `the property "draw" of the layer %q must be "under", "sorted" or "over", not %.40q%s`,
				style.Names[i], value, nearest(word))
		}
	}
	for _, name := range style.Names {
		switch {
		case lowest: // it is the ground, whatever it is called
		case sortedName.MatchString(name):
			return Sorted
		case overName.MatchString(name):
			return Over
		}
	}
	return below
}

func nearest(word string) string {
	if depth, near := suggest.Nearest(word, depths); near {
		return `; did you mean "` + depth + `"?`
	}
	return ""
}
