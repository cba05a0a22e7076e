package content

import (
	"time"

	"github.com/tickhold/tickhold/proto"
)

// Recipe is a way to make items of others.
type Recipe struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind        string
	Name        string        `toml:"name"`
	Description string        `toml:"description"`
	Takes       []Share       `toml:"takes"`
	Makes       []Share       `toml:"makes,required"`
	Time        time.Duration `toml:"time" range:"0s,1h"`
	// Tool, if set, is an item that the maker must have, and Station an object that must be within reach.
	Tool     string       `toml:"tool"`
	Station  string       `toml:"station"`
	Requires Requirements `toml:"requires"`
	// MustLearn keeps it from all whom no script has taught it.
	MustLearn  bool `toml:"must_learn"`
	Experience int  `toml:"experience" range:"0,1000000"`
	// Qualities, unless it is empty, has those of which each product that does not stack gets one.
	Qualities []Quality `toml:"qualities"`
}

// The bounds of what a quality multiplies an item's worth by.
const (
	MinQuality = 0.01
	MaxQuality = 100
)

// Quality is one outcome of crafting.
type Quality struct {
	Name string `toml:"name"`
	// Weight is its share of the outcomes, among those whose requirements the maker meets.
	Weight   float64      `toml:"weight" range:"0.001,1000000"`
	Factor   float64      `toml:"factor" range:"0.01,100"`
	Requires Requirements `toml:"requires"`
}

// SetDefaults makes a quality that changes nothing.
func (q *Quality) SetDefaults() { *q = Quality{Weight: 1, Factor: 1} }

// Message returns r as clients are told it.
func (r *Recipe) Message(w *World) *proto.Recipe {
	ingredient := func(s Share) *proto.Ingredient {
		m := &proto.Ingredient{Item: s.Item, Name: s.Item, Count: uint32(s.Count)}
		if item := w.Item(s.Item); item != nil {
			m.Name = item.Name
		}
		return m
	}
	m := &proto.Recipe{
		Kind: r.Kind, Name: r.Name, Description: r.Description, TimeMs: uint32(r.Time.Milliseconds()),
		Requirements: r.Requires.Describe(w),
	}
	for _, s := range r.Takes {
		m.Takes = append(m.Takes, ingredient(s))
	}
	for _, s := range r.Makes {
		m.Makes = append(m.Makes, ingredient(s))
	}
	if r.Tool != "" {
		m.Tool = ingredient(Share{r.Tool, 1})
	}
	if station := w.Objects[r.Station]; station != nil {
		m.Station, m.StationName = station.Kind, station.Name
	}
	return m
}
