package leaderboards

import (
	"encoding/json"

	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/realm"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
)

func (b *boards) pageRead(e *entity.Entity, q realmio.ReadBoard, page realmio.BoardPage, refusal realmio.Refusal) bool {
	if q.Reply.Event == "" {
		b.sendPage(e, q, page, refusal)
		return true
	}
	dispatch.Notify(b.z.Handlers, event.LeaderboardPage{
		ID: realm.IDOf(e), Name: q.Reply.Event, Data: json.RawMessage(q.Reply.Data), Refusal: string(refusal),
		Leaderboard: b.z.World.CurrentLeaderboard(q.Board.Name), Season: page.Season, Size: page.Size,
		Ends: float64(page.Ends) / 1000, Standings: page.Standings, Own: page.Own, Around: page.Around,
	})
	return true
}

func (b *boards) scoreSubmitted(
	e *entity.Entity, op realmio.SubmitScore, change realmio.ScoreChange, refusal realmio.Refusal,
) bool {
	result := event.LeaderboardResult{
		ID: realm.IDOf(e), Name: op.Reply.Event, Data: json.RawMessage(op.Reply.Data),
		Leaderboard: b.z.World.CurrentLeaderboard(op.Board.Name), OK: refusal == "", Refusal: string(refusal),
		Score: change.Score, Rank: change.Rank, Changed: change.Changed,
	}
	if !b.realm.HasHandler(result) {
		return false
	}
	_, failure := dispatch.Request(b.z.Handlers, result)
	return failure == zone.Accepted
}

func (b *boards) seasonEnded(_ *entity.Entity, m realmio.SeasonEnded) bool {
	_, failure := dispatch.Request(b.z.Handlers, event.LeaderboardEnded{
		Leaderboard: b.z.World.CurrentLeaderboard(m.Board), Season: m.Season, Size: m.Size, Standings: m.Standings,
	})
	return failure == zone.Accepted
}

func (b *boards) seasonWon(e *entity.Entity, m realmio.SeasonWon) bool {
	won := event.LeaderboardWon{
		ID: e.ID, Leaderboard: b.z.World.CurrentLeaderboard(m.Board), Season: m.Season, Rank: m.Rank, Score: m.Score,
	}
	if !b.realm.HasHandler(won) {
		return false
	}
	_, failure := dispatch.Request(b.z.Handlers, won)
	return failure == zone.Accepted
}
