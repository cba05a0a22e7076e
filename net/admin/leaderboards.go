package admin

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/suggest"
)

const (
	// usualStandings is how many a request gets unless it says.
	usualStandings = 10
	// leaderboardReadsAtOnce keeps a busy website from taking the database's readers from logins.
	leaderboardReadsAtOnce = 2
)

// Leaderboard is one of the world's, as world.toml declares it.
type Leaderboard struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Better string `json:"better"`
	Keep   string `json:"keep"`
	Shown  bool   `json:"shown"`
}

// LeaderboardPage is a part of a leaderboard, all as it was at one moment.
type LeaderboardPage struct {
	Leaderboard Leaderboard `json:"leaderboard"`
	Season      int64       `json:"season"`
	// Size is how many characters have a score. Ends is left out unless a schedule ends the season.
	Size      int64              `json:"size"`
	Ends      time.Time          `json:"ends,omitzero"`
	Standings []realmio.Standing `json:"standings"`
	// Own is that of the character that was asked about, if it has a score. Around has it among its neighbours.
	Own    *realmio.Standing  `json:"own,omitempty"`
	Around []realmio.Standing `json:"around,omitempty"`
}

type leaderboardAPI struct {
	*Config
	reading chan struct{}
}

func addLeaderboardAPI(config *Config, routes *router) {
	a := leaderboardAPI{config, make(chan struct{}, leaderboardReadsAtOnce)}
	route(routes, "GET /api/leaderboards", a.list)
	route(routes, "GET /api/leaderboards/{board}", a.read)
}

func describeLeaderboard(b *content.Leaderboard) Leaderboard {
	return Leaderboard{Kind: b.Kind, Name: b.Name, Better: b.Better, Keep: b.Keep, Shown: b.Shown}
}

func (a leaderboardAPI) list(*http.Request, nothing) ([]Leaderboard, error) {
	all := []Leaderboard{}
	for _, b := range a.World().Leaderboards {
		all = append(all, describeLeaderboard(&b))
	}
	return all, nil
}

func (a leaderboardAPI) read(r *http.Request, _ nothing) (LeaderboardPage, error) {
	w, kind := a.World(), r.PathValue("board")
	board := w.Leaderboard(kind)
	if board == nil {
		return LeaderboardPage{}, refuse(http.StatusNotFound, "there is no leaderboard %q%s",
			kind, suggest.Hint(kind, w.LeaderboardKinds()))
	}
	question, err := leaderboardQuestion(r, board)
	if err != nil {
		return LeaderboardPage{}, err
	}
	page, err := a.ask(r, question)
	answer := LeaderboardPage{
		Leaderboard: describeLeaderboard(board), Season: page.Season, Size: page.Size,
		Standings: append([]realmio.Standing{}, page.Standings...), Own: page.Own, Around: page.Around,
	}
	if page.Ends != 0 {
		answer.Ends = time.UnixMilli(int64(page.Ends)).UTC()
	}
	return answer, err
}

func leaderboardQuestion(r *http.Request, board *content.Leaderboard) (realmio.ReadBoard, error) {
	query := r.URL.Query()
	q := realmio.ReadBoard{
		Board: realmio.BoardOf(board), From: 1, Count: usualStandings,
		Of: realmio.Address{Name: query.Get("character")},
	}
	parse := func(name string, into *int64) (err error) {
		if !query.Has(name) {
			return nil
		}
		if *into, err = strconv.ParseInt(query.Get(name), 10, 64); err != nil {
			return refuse(http.StatusBadRequest, "%q must be a whole number, not %q", name, query.Get(name))
		}
		return nil
	}
	if err := cmp.Or(parse("from", &q.From), parse("count", &q.Count), parse("around", &q.Around)); err != nil {
		return q, err
	}
	if err := q.Check(); err != nil {
		return q, refuse(http.StatusBadRequest, "%v", err)
	}
	return q, nil
}

func (a leaderboardAPI) ask(r *http.Request, q realmio.ReadBoard) (page realmio.BoardPage, err error) {
	select {
	case a.reading <- struct{}{}:
		defer func() { <-a.reading }()
	case <-r.Context().Done():
		return page, r.Context().Err()
	}
	outcome, err := a.Store.SharedState.Ask(r.Context(), world.Time(time.Now().UnixMilli()), 0, realmio.Pack(q))
	if err == nil {
		err = json.Unmarshal([]byte(outcome.Data), &page)
	}
	return page, err
}
