package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/pgtest"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
)

var kills = realmio.Board{Name: "kills"}

// createCrowd makes the characters c1, c2 and so on, whose numbers are their ids.
func createCrowd(t testing.TB, db *DB, count int) {
	first := create(t, db, "c1")
	for from := 1; from < count; from += 20_000 {
		execute(t, db, fmt.Sprintf(`INSERT INTO characters (%s, id, account_id, name, name_key, bot)
			SELECT %[1]s, n + %d, account_id, 'c' || (n + %[2]d), 'c' || (n + %[2]d), bot
			FROM characters, %s WHERE id = %d`,
			stateNames, from, series(min(20_000, count-from)), first.ID))
	}
}

func scoring(board realmio.Board, keep string, id world.CharacterID, score int64) realmio.Operation {
	op := realmio.SubmitScore{Board: board, Keep: keep, Of: realmio.Address{Character: id}, Score: score}
	return realmio.Operation{Payload: realmio.Pack(op)}
}

// apply submits operations, and runs rounds until there is nothing to do.
func (f *follower) apply(now world.Time, all ...realmio.Operation) (faults []error) {
	f.t.Helper()
	f.submit(all...)
	for {
		done := f.sync(now)
		if done.RoundFailed {
			f.t.Fatal(done.Faults)
		}
		faults = append(faults, done.Faults...)
		if done.Backlog == 0 && done.Due > now {
			return faults
		}
	}
}

func (f *follower) page(q realmio.ReadBoard) (page realmio.BoardPage) {
	f.t.Helper()
	outcome, err := f.db.SharedState.Ask(f.t.Context(), 1, 0, realmio.Pack(q))
	must(f.t, err, json.Unmarshal([]byte(cmp.Or(outcome.Data, "{}")), &page))
	return page
}

func (f *follower) count(query string) (n int64) {
	f.t.Helper()
	must(f.t, f.db.general.Read(f.t.Context(), stmt.New(query).Into(&n)))
	return n
}

func (f *follower) declare(schedules []content.Schedule, boards ...content.Leaderboard) {
	f.next.Declare, f.next.Schedules, f.next.Leaderboards = true, schedules, boards
}

func auditFaults(t *testing.T, r realm) string {
	_, faults, err := r.audit(t.Context())
	must(t, err)
	return strings.Join(faults, "\n")
}

// boardModel is a leaderboard with no cleverness.
type boardModel struct {
	scores map[world.CharacterID][2]int64 // the score, and when it was set
	clock  int64
}

func (m *boardModel) set(id world.CharacterID, score int64) {
	if old, had := m.scores[id]; !had || old[0] != score {
		m.clock++
		m.scores[id] = [2]int64{score, m.clock}
	}
}

func (m *boardModel) standings() (all []realmio.Standing) {
	ids := slices.SortedFunc(maps.Keys(m.scores), func(a, b world.CharacterID) int {
		return cmp.Or(cmp.Compare(m.scores[b][0], m.scores[a][0]), cmp.Compare(m.scores[a][1], m.scores[b][1]))
	})
	for i, id := range ids {
		name, score := fmt.Sprint("c", id), m.scores[id][0]
		all = append(all, realmio.Standing{Rank: int64(i + 1), Character: id, Name: name, Score: score})
	}
	return all
}

func (m *boardModel) compare(t *testing.T, f *follower, random *rand.Rand) {
	t.Helper()
	want := m.standings()
	part := func(from, to int) []realmio.Standing {
		return append([]realmio.Standing(nil), want[max(0, min(from, len(want))):min(to, len(want))]...)
	}
	var top []realmio.Standing
	must(t, json.Unmarshal([]byte(f.values.Get(realmio.TopSpace, kills.Key())), &top))
	expect(t, "the shards' copy", top, part(0, realmio.TopSize))
	for _, at := range append(random.Perm(len(want))[:20], 0, len(want)-1) {
		from := random.IntN(len(want) + 10)
		got := f.page(realmio.ReadBoard{
			Board: kills, From: int64(from + 1), Count: 7, Of: realmio.Address{Name: want[at].Name}, Around: 2,
		})
		expect(t, "a page", got, realmio.BoardPage{
			Season: 1, Size: int64(len(want)), Standings: part(from, from+7), Own: &want[at], Around: part(at-2, at+3),
		})
	}
	outOfBounds := fmt.Sprintf(`SELECT COUNT(*) FROM leaderboard_ranges WHERE size > %d OR size < %d AND start <> ''`,
		maxRange, minRange)
	expect(t, "the ranges of a wrong size", f.count(outOfBounds), 0)
}

func TestRanksAreThoseOfASortedListWhileRangesSplitAndMerge(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		const crowd = maxRange + 2*minRange + 100
		f, random := &follower{db: r.open(t), t: t}, rand.New(rand.NewPCG(1, 2))
		createCrowd(t, f.db, crowd)
		model := &boardModel{scores: map[world.CharacterID][2]int64{}}
		rescore := func(count int, score func() int64) {
			var ops []realmio.Operation
			for _, i := range random.Perm(crowd)[:count] {
				id, value := world.CharacterID(i+1), score()
				model.set(id, value)
				ops = append(ops, scoring(kills, "latest", id, value))
			}
			expect(t, "the faults", len(f.apply(1, ops...)), 0)
			model.compare(t, f, random)
		}
		rescore(crowd, func() int64 { return 5 })
		expect(t, "the ranges of those who are all tied", f.count(`SELECT COUNT(*) FROM leaderboard_ranges`), 3)
		extremes := []int64{-realmio.MaxScore, -1, 0, 5, realmio.MaxScore}
		rescore(300, func() int64 { return extremes[random.IntN(len(extremes))] })

		var ops []realmio.Operation
		for _, s := range model.standings()[1300:3000] {
			delete(model.scores, s.Character)
			remove := realmio.RemoveScore{Board: kills, Of: realmio.Address{Name: s.Name}}
			ops = append(ops, realmio.Operation{Payload: realmio.Pack(remove)})
		}
		for _, s := range model.standings()[:2] {
			delete(model.scores, s.Character)
			must(t, f.db.Characters.Delete(t.Context(), s.Character))
		}
		expect(t, "the audit before a round has seen the deletions", auditFaults(t, r), "")
		f.apply(1, ops...)
		model.compare(t, f, random)
		expect(t, "the ranges that are left", f.count(`SELECT COUNT(*) FROM leaderboard_ranges`), 1)
		expect(t, "the audit", auditFaults(t, r), "")
	})
}

// fillBoard gives each character a score without a round, and cuts the board into ranges of one size.
func fillBoard(f *follower, board realmio.Board, count, rangeSize int, scoreOf func() int64) {
	var places []string
	must(f.t, f.db.general.Transact(f.t.Context(), func(tx *stmt.Tx) error {
		_, err := beginSeason(&round{tx: tx}, season{name: board.Key(), number: 1, due: world.Never}, 0)
		return err
	}))
	id, rows := f.count(`SELECT MAX(id) FROM leaderboards`), make([]string, count)
	for i := range rows {
		score := scoreOf()
		rows[i] = fmt.Sprintf("(%d, '%s', %d, %d)", id, scorePlace(false, score, int64(i)), i+1, score)
		places = append(places, scorePlace(false, score, int64(i)))
	}
	for some := range slices.Chunk(rows, 10_000) {
		execute(f.t, f.db, `INSERT INTO leaderboard_scores VALUES `+strings.Join(some, ","))
	}
	slices.Sort(places)
	places[0], rows = "", nil
	for some := range slices.Chunk(places, rangeSize) {
		rows = append(rows, fmt.Sprintf("(%d, '%s', %d)", id, some[0], len(some)))
	}
	execute(f.t, f.db, fmt.Sprint(`DELETE FROM leaderboard_ranges WHERE board = `, id))
	execute(f.t, f.db, `INSERT INTO leaderboard_ranges VALUES `+strings.Join(rows, ","))
	execute(f.t, f.db, fmt.Sprintf(`UPDATE leaderboards SET size = %d, serial = %[1]d WHERE id = %d`, count, id))
}

func TestASeasonEndsAtOnceAndItsScoresGoBitByBit(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		const crowd = 2*sweptAtOnce + 1
		f, hourly := &follower{db: r.open(t), t: t}, []content.Schedule{{Name: "hourly", Every: time.Hour}}
		hour := world.Time(time.Hour.Milliseconds())
		createCrowd(t, f.db, crowd)
		fillBoard(f, kills, crowd, 1000, func() int64 { return 3 })
		f.declare(hourly, content.Leaderboard{Kind: "kills", Reset: "hourly", Winners: 2})
		f.apply(1)
		expect(t, "the end", f.page(realmio.ReadBoard{Board: kills, From: 1}).Ends, hour)

		f.submit(scoring(kills, "sum", 9, 1))
		got := f.sync(5*hour, 0, 9, 1, 2).Fetched
		ended, err := realmio.Unpack[realmio.SeasonEnded](got[0][0].Payload)
		must(t, err)
		expect(t, "the standings", fmt.Sprint(ended.Season, ended.Size, len(ended.Standings), ended.Standings[:2]),
			fmt.Sprint("1 ", crowd, " 100 [{1 9 c9 4} {2 1 c1 3}]"))
		expect(t, "the winners' events", []int{len(got[9]), len(got[1]), len(got[2])}, []int{1, 1, 0})
		expect(t, "the next season", f.page(realmio.ReadBoard{Board: kills, From: 1, Count: 5}),
			realmio.BoardPage{Season: 2, Ends: 6 * hour})
		for _, left := range []int64{crowd - sweptAtOnce, 1, 0} {
			f.sync(5 * hour)
			expect(t, "the scores that are left", f.count(`SELECT COUNT(*) FROM leaderboard_scores`), left)
			expect(t, "the audit", auditFaults(t, r), "")
		}
		f.apply(9 * hour)
		expect(t, "the season while the standings wait", f.page(realmio.ReadBoard{Board: kills, From: 1}).Season, 2)
		f.save(realmio.Outbox{Delivered: []int64{got[0][0].ID}})
		f.apply(9 * hour)
		expect(t, "the season after that", f.page(realmio.ReadBoard{Board: kills, From: 1}).Season, 3)

		must(t, f.db.general.Transact(t.Context(), func(tx *stmt.Tx) error {
			rewindSharedState(tx, jump{first: 5 * hour, last: 9 * hour, now: 1})
			return nil
		}))
		f.next.Declare = true
		f.apply(1)
		expect(t, "the end after the clock is set back", f.page(realmio.ReadBoard{Board: kills, From: 1}).Ends, hour)
	})
}

func TestLeaderboardsKeepToTheirLimits(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t}
		createCrowd(t, f.db, 2)
		f.apply(1, scoring(kills, "sum", 1, realmio.MaxScore))
		execute(t, f.db, fmt.Sprint(`UPDATE leaderboards SET size = `, realmio.MaxScores))
		f.apply(1, answered(scoring(kills, "sum", 2, 1), 0), answered(scoring(kills, "sum", 1, 1), 0),
			answered(scoring(kills, "sum", 1, -realmio.MaxScore), 0))
		expect(t, "the results", outcomesOf(t, f.sync(1, 0).Fetched[0]),
			[]string{"leaderboard_full", "sum_too_large", `{"Score":0,"Rank":0,"Changed":true}`})
		execute(t, f.db, `UPDATE leaderboard_ranges SET size = 2`)
		execute(t, f.db, `UPDATE leaderboard_scores SET character_id = 77`)
		expect(t, "the audit", auditFaults(t, r), "leaderboards: 1 do not have as many scores as they say\n"+
			"leaderboard_ranges: 1 do not have as many scores as they say, so ranks are wrong\n"+
			"leaderboard_scores: 1 are of characters that do not exist")

		execute(t, f.db, `UPDATE leaderboards SET size = 1`)
		for _, prefix := range []string{"a", "b"} {
			var boards []content.Leaderboard
			for i := range keptUndeclared {
				boards = append(boards, content.Leaderboard{Kind: fmt.Sprint(prefix, i)})
			}
			f.declare(nil, boards...)
			f.apply(1)
		}
		expect(t, "the boards", f.count(`SELECT COUNT(*) FROM leaderboards`), 2*keptUndeclared)
		expect(t, "the scores of the oldest", f.count(`SELECT COUNT(*) FROM leaderboard_scores`), 0)
	})
}

func TestAScoreFromBeforeARenameCounts(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t}
		createCrowd(t, f.db, 1)
		f.apply(1, scoring(kills, "sum", 1, 2))
		f.declare(nil, content.Leaderboard{Kind: "slain", Formerly: content.Formerly{Was: []string{"kills"}}})
		f.apply(1, scoring(kills, "sum", 1, 3))
		expect(t, "the shards' copy", f.values, realmio.Values{
			{Space: realmio.TopSpace, Name: "higher:slain", Value: `[{"rank":1,"character":1,"name":"c1","score":5}]`},
		})
		export, err := f.db.Accounts.Export(t.Context(), 1)
		must(t, err)
		expect(t, "the export", fmt.Sprint(export.Characters[0]["scores"]), "[map[name:higher:slain score:5 season:1]]")
	})
}

func TestAScoreThatOvertakesARenameJoinsTheOldScores(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		f := &follower{db: r.open(t), t: t}
		createCrowd(t, f.db, 1)
		f.apply(1, scoring(kills, "sum", 1, 2))
		f.apply(1, realmio.Operation{Payload: realmio.Pack(realmio.SubmitScore{
			Board: realmio.Board{Name: "slain"}, Was: []string{"kills"}, Keep: "sum",
			Of: realmio.Address{Character: 1}, Score: 3,
		})})
		f.declare(nil, content.Leaderboard{Kind: "slain", Formerly: content.Formerly{Was: []string{"kills"}}})
		f.apply(1)
		expect(t, "the shards' copy", f.values, realmio.Values{
			{Space: realmio.TopSpace, Name: "higher:slain", Value: `[{"rank":1,"character":1,"name":"c1","score":5}]`},
		})
	})
}

// BenchmarkAMillionScores reads and changes boards whose ranges are as small as they can be, and so are most in number.
func BenchmarkAMillionScores(b *testing.B) {
	const crowd = 1_000_000
	random := rand.New(rand.NewPCG(1, 2))
	anyone := func() world.CharacterID { return world.CharacterID(1 + random.IntN(crowd)) }
	measure := func(b *testing.B, r realm) {
		f := &follower{db: r.open(b), t: b}
		createCrowd(b, f.db, crowd)
		for name, scoreOf := range map[string]func() int64{
			"tied":   func() int64 { return 7 },
			"skewed": func() int64 { return int64(1 / (random.Float64() + 1e-9)) },
		} {
			board := realmio.Board{Name: name}
			fillBoard(f, board, crowd, minRange, scoreOf)
			for what, do := range map[string]func(){
				"rank": func() {
					of := realmio.Address{Character: anyone()}
					q := realmio.ReadBoard{Board: board, From: 1, Count: 10, Of: of, Around: 5}
					if page := f.page(q); page.Own == nil {
						b.Errorf("%+v", page)
					}
				},
				"deep page": func() { f.page(realmio.ReadBoard{Board: board, From: int64(anyone()), Count: 100}) },
				"500 scores": func() {
					ops := make([]realmio.Operation, operationsAtOnce)
					for i := range ops {
						ops[i] = scoring(board, "sum", anyone(), 1)
					}
					f.apply(1, ops...)
				},
			} {
				b.Run(name+"/"+what, func(b *testing.B) {
					for b.Loop() {
						do()
					}
				})
			}
		}
	}
	b.Run("sqlite", func(b *testing.B) { measure(b, realm{dir: b.TempDir()}) })
	b.Run("postgres", func(b *testing.B) { measure(b, realm{url: pgtest.URL(b)}) })
}
