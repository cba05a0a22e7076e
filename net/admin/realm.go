package admin

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Settings changes the settings of a running server.
type Settings interface {
	// Reload reads them and the world again. If it fails, it has changed nothing.
	Reload() (Reloaded, error)
	Size(*content.Map) roster.Size
	Residents() int
	// Resize and SetResidents hold until the next reload.
	Resize(*content.Map, roster.Size) error
	SetResidents(int) error
}

// Reloaded is what a reload found.
type Reloaded struct {
	// Changed and NeedRestart are lines such as "shards.count: 1 → 2".
	Changed     []string `json:"changed"`
	NeedRestart []string `json:"need_restart"`
	// Notices has the warnings of a world that changed, and the lines of a Playerbot.conf that were skipped.
	Notices []string `json:"notices,omitempty"`
}

// Announcement is the body of a request to announce.
type Announcement struct {
	Text string `json:"text"`
}

func (a *api) mapNamed(name string) (*content.Map, error) {
	if m := a.World().Map(name); m != nil {
		return m, nil
	}
	return nil, refuse(http.StatusNotFound, "the world has no map %q%s", name, a.World().SuggestMap(name))
}

func checkText(what, text string) error {
	if !zoneio.ValidChatLine(text) {
		return refuse(http.StatusBadRequest, "%s must be one plain line of 1 to 256 bytes", what)
	}
	return nil
}

func (a *api) announce(r *http.Request, in Announcement) (nothing, error) {
	if err := checkText("the text", in.Text); err != nil {
		return nothing{}, err
	}
	return nothing{}, a.errands.announce.everywhere(r.Context(), in).shortfall("announced")
}

func (a *api) announceHere(_ context.Context, in Announcement) (nothing, error) {
	a.Node.Send(roster.Announce{Text: in.Text})
	return nothing{}, nil
}

func (a *api) size(r *http.Request, _ nothing) (roster.Size, error) {
	m, err := a.mapNamed(r.PathValue("map"))
	if err != nil {
		return roster.Size{}, err
	}
	return a.Settings.Size(m), nil
}

// resizing is the whole new size of a map.
type resizing struct {
	Map string
	roster.Size
}

// resize keeps each setting that is left out.
func (a *api) resize(r *http.Request, in roster.Size) (roster.Size, error) {
	m, err := a.mapNamed(r.PathValue("map"))
	if err != nil {
		return in, err
	}
	if m.Private {
		return in, refuse(http.StatusConflict, "the map %s is private, so it has a shard for each party; see [dungeons] in the settings", m.Name)
	}
	was := a.Settings.Size(m)
	size := roster.Size{Count: cmp.Or(in.Count, was.Count), Max: cmp.Or(in.Max, was.Max), Capacity: cmp.Or(in.Capacity, was.Capacity)}
	err = a.errands.resize.hereFirst(r.Context(), resizing{m.Name, size}).shortfall("resized")
	return a.Settings.Size(m), err
}

func (a *api) resizeHere(_ context.Context, in resizing) (nothing, error) {
	m, err := a.mapNamed(in.Map)
	if err != nil {
		return nothing{}, err
	}
	if err := a.Settings.Resize(m, in.Size); err != nil {
		return nothing{}, refuse(http.StatusBadRequest, "%v", err)
	}
	return nothing{}, nil
}

func (a *api) reload(r *http.Request, _ nothing) (Reloaded, error) {
	all := a.errands.reload.hereFirst(r.Context(), nothing{})
	if err := all.shortfall("reloaded"); err != nil {
		return Reloaded{}, err
	}
	return Reloaded{
		Changed:     mergeLines(all, func(r Reloaded) []string { return r.Changed }),
		NeedRestart: mergeLines(all, func(r Reloaded) []string { return r.NeedRestart }),
		Notices:     mergeLines(all, func(r Reloaded) []string { return r.Notices }),
	}, nil
}

func (a *api) reloadHere(context.Context, nothing) (Reloaded, error) {
	reloaded, err := a.Settings.Reload()
	if err != nil {
		err = refuse(http.StatusBadRequest, "%v\nnothing was changed", err)
	}
	return reloaded, err
}

// mergeLines lists once a line that every node has, and any other with the name of its node.
func mergeLines(all replies[Reloaded], part func(Reloaded) []string) []string {
	lines := []string{}
	for i, from := range all {
		for _, line := range part(from.answer) {
			if slices.ContainsFunc(all, func(other reply[Reloaded]) bool { return !slices.Contains(part(other.answer), line) }) {
				lines = append(lines, line+" (on "+from.Name+")")
			} else if i == 0 {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
