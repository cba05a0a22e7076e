package admin

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"runtime"
	"slices"

	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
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

// Status describes a server.
type Status struct {
	node.Status
	World          string         `json:"world"`
	Connections    int            `json:"connections"`
	MaxConnections int            `json:"max_connections"`
	Drops          map[string]int `json:"drops"`
	// CPUSeconds is the time that it has used, on so many Cores.
	CPUSeconds float64 `json:"cpu_seconds"`
	Cores      int     `json:"cores"`
}

// Announcement is the body of a request to announce.
type Announcement struct {
	Text string `json:"text"`
}

// Drain is the body of a request to drain. With no Shard it means all of the map's.
type Drain struct {
	Shard int `json:"shard,omitempty"`
}

// probe answers a health check, which tells a stranger nothing else.
func (a *api) probe(ready bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), patience)
		defer cancel()
		switch status, err := a.Node.Status(ctx); {
		case err != nil:
			http.Error(w, "the realm does not answer", http.StatusServiceUnavailable)
		case ready && status.Stalled:
			http.Error(w, "saves are not reaching the database", http.StatusServiceUnavailable)
		default:
			fmt.Fprintln(w, "ok")
		}
	}
}

func (a *api) status(r *http.Request, _ nothing) (Status, error) {
	status, err := a.Node.Status(r.Context())
	return Status{status, a.World().Name, a.Gateway.Connections(), a.MaxConnections, a.Gateway.Drops(), a.CPU().Seconds(), runtime.GOMAXPROCS(0)}, err
}

func (a *api) mapNamed(name string) (*content.Map, error) {
	if m := a.World().Map(name); m != nil {
		return m, nil
	}
	return nil, refuse(http.StatusNotFound, "the world has no map %q%s", name, a.World().SuggestMap(name))
}

func (a *api) who(r *http.Request, _ nothing) ([]roster.Whereabouts, error) {
	list, err := a.Node.Who(r.Context())
	if name := r.URL.Query().Get("map"); name != "" && err == nil {
		var m *content.Map
		if m, err = a.mapNamed(name); err == nil {
			list = slices.DeleteFunc(list, func(w roster.Whereabouts) bool { return w.Map != m.Name })
		}
	}
	return list, err
}

func checkText(what, text string) error {
	if !world.Sayable(text) {
		return refuse(http.StatusBadRequest, "%s must be one plain line of 1 to 256 bytes", what)
	}
	return nil
}

func (a *api) announce(_ *http.Request, in Announcement) (nothing, error) {
	err := checkText("the text", in.Text)
	if err == nil {
		a.Node.Send(roster.Announce{Text: in.Text})
	}
	return nothing{}, err
}

func (a *api) drain(r *http.Request, in Drain) (drained []int, err error) {
	m, err := a.mapNamed(r.PathValue("map"))
	if err != nil {
		return nil, err
	}
	status, err := a.Node.Status(r.Context())
	if err != nil {
		return nil, err
	}
	for _, s := range status.Shards {
		if s.Map == m.Name && s.Number == cmp.Or(in.Shard, s.Number) {
			drained = append(drained, s.Number)
		}
	}
	if len(drained) == 0 {
		return nil, refuse(http.StatusNotFound, "the map %s has no shard %d", m.Name, in.Shard)
	}
	for _, number := range drained {
		a.Node.Send(roster.Drain{Map: m.Name, Number: number})
	}
	return drained, nil
}

func (a *api) size(r *http.Request, _ nothing) (roster.Size, error) {
	m, err := a.mapNamed(r.PathValue("map"))
	if err != nil {
		return roster.Size{}, err
	}
	return a.Settings.Size(m), nil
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
	if err := a.Settings.Resize(m, roster.Size{Count: cmp.Or(in.Count, was.Count), Max: cmp.Or(in.Max, was.Max), Capacity: cmp.Or(in.Capacity, was.Capacity)}); err != nil {
		return in, refuse(http.StatusBadRequest, "%v", err)
	}
	return a.Settings.Size(m), nil
}

func (a *api) reload(*http.Request, nothing) (Reloaded, error) {
	reloaded, err := a.Settings.Reload()
	if err != nil {
		err = refuse(http.StatusBadRequest, "%v\nnothing was changed", err)
	}
	return reloaded, err
}
