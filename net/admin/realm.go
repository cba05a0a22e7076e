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

// Announcement is the body of a request to announce, and its answer.
type Announcement struct {
	Text string `json:"text"`
}

// realmAPI makes announcements, and changes the settings of every node.
type realmAPI struct {
	*Config

	announceCall  nodeCall[Announcement, nothing]
	resizeCall    nodeCall[resizing, nothing]
	residentsCall nodeCall[Residents, nothing]
	reloadCall    nodeCall[nothing, Reloaded]
}

func addRealmAPI(config *Config, routes *router) {
	a := &realmAPI{Config: config}
	a.announceCall = newNodeCall(config, "announce", a.announceHere)
	a.resizeCall = newNodeCall(config, "resize", a.resizeHere)
	a.residentsCall = newNodeCall(config, "residents", a.setResidentsHere)
	a.reloadCall = newNodeCall(config, "reload", a.reloadHere)
	route(routes, "POST /api/announce", a.announce)
	route(routes, "GET /api/maps/{map}/shards", a.size)
	route(routes, "PUT /api/maps/{map}/shards", a.resize)
	route(routes, "POST /api/reload", a.reload)
	route(routes, "GET /api/residents", a.residents)
	route(routes, "PUT /api/residents", a.setResidents)
}

func checkText(what, text string) error {
	if !zoneio.ValidChatLine(text) {
		return refuse(http.StatusBadRequest, "%s must be one plain line of 1 to %d characters", what, zoneio.MaxChatLength)
	}
	return nil
}

func (a *realmAPI) announce(r *http.Request, in Announcement) (Announcement, error) {
	if err := checkText("the text", in.Text); err != nil {
		return in, err
	}
	return in, a.announceCall.everywhere(r.Context(), in).partialFailure("announced")
}

func (a *realmAPI) announceHere(_ context.Context, in Announcement) (nothing, error) {
	a.Node.Send(roster.Announce{Text: in.Text})
	return nothing{}, nil
}

func (a *realmAPI) size(r *http.Request, _ nothing) (roster.Size, error) {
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
func (a *realmAPI) resize(r *http.Request, in roster.Size) (roster.Size, error) {
	m, err := a.mapNamed(r.PathValue("map"))
	if err != nil {
		return in, err
	}
	if m.Private {
		return in, refuse(http.StatusConflict,
			"the map %s is private, so it has a shard for each party; see [dungeons] in the settings", m.Name)
	}
	was := a.Settings.Size(m)
	size := roster.Size{
		Count: cmp.Or(in.Count, was.Count), Max: cmp.Or(in.Max, was.Max), Capacity: cmp.Or(in.Capacity, was.Capacity),
	}
	err = a.resizeCall.hereFirst(r.Context(), resizing{m.Name, size}).partialFailure("resized")
	return a.Settings.Size(m), err
}

func (a *realmAPI) resizeHere(_ context.Context, in resizing) (nothing, error) {
	m, err := a.mapNamed(in.Map)
	if err != nil {
		return nothing{}, err
	}
	if err := a.Settings.Resize(m, in.Size); err != nil {
		return nothing{}, refuse(http.StatusBadRequest, "%v", err)
	}
	return nothing{}, nil
}

func (a *realmAPI) reload(r *http.Request, _ nothing) (Reloaded, error) {
	all := a.reloadCall.hereFirst(r.Context(), nothing{})
	if err := all.partialFailure("reloaded"); err != nil {
		return Reloaded{}, err
	}
	return Reloaded{
		Changed:     mergeLines(all, func(r Reloaded) []string { return r.Changed }),
		NeedRestart: mergeLines(all, func(r Reloaded) []string { return r.NeedRestart }),
		Notices:     mergeLines(all, func(r Reloaded) []string { return r.Notices }),
	}, nil
}

func (a *realmAPI) reloadHere(context.Context, nothing) (Reloaded, error) {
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
			lacks := func(other reply[Reloaded]) bool { return !slices.Contains(part(other.answer), line) }
			if slices.ContainsFunc(all, lacks) {
				lines = append(lines, line+" (on "+from.Name+")")
			} else if i == 0 {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// Residents is how many bots are to live in the server.
type Residents struct {
	Count int `json:"count"`
}

func (a *realmAPI) residents(*http.Request, nothing) (Residents, error) {
	return Residents{a.Settings.Residents()}, nil
}

func (a *realmAPI) setResidents(r *http.Request, in struct {
	Count *int `json:"count"`
},
) (Residents, error) {
	if in.Count == nil {
		return Residents{}, refuse(http.StatusBadRequest, "the body needs a count")
	}
	wanted := Residents{*in.Count}
	return wanted, a.residentsCall.hereFirst(r.Context(), wanted).partialFailure("set")
}

func (a *realmAPI) setResidentsHere(_ context.Context, in Residents) (nothing, error) {
	if err := a.Settings.SetResidents(in.Count); err != nil {
		return nothing{}, refuse(http.StatusBadRequest, "%v", err)
	}
	return nothing{}, nil
}
