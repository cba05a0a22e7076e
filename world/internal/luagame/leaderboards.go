package luagame

import (
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/realmio"
)

var leaderboardFunctions = map[string]function{
	"leaderboard_submit": func(c call) results {
		score := c.args.Whole(3, -realmio.MaxScore, realmio.MaxScore)
		return c.act(c.tx.LeaderboardSubmit(c.name(1), c.entrant(2), score, c.reply(4)))
	},
	"leaderboard_remove": func(c call) results { return c.act(c.tx.LeaderboardRemove(c.name(1), c.entrant(2))) },
	"leaderboard_reset":  func(c call) results { return c.act(c.tx.LeaderboardReset(c.name(1))) },
	"leaderboard_top": func(c call) results {
		top, err := c.tx.LeaderboardTop(c.name(1))
		return c.valueOr(standingValues(top), err)
	},
	"leaderboard_read": readLeaderboard,
}

// entrant reads a character's id or its name.
func (c call) entrant(i int) game.Entrant {
	if c.args.IsText(i) {
		return game.Entrant{Name: c.name(i)}
	}
	return game.Entrant{ID: c.id(i)}
}

func readLeaderboard(c call) results {
	var t struct {
		From   int64   `json:"from"`
		Count  int64   `json:"count"`
		ID     game.ID `json:"id"`
		Name   string  `json:"name"`
		Around int64   `json:"around"`
	}
	c.table(2, &t, `{ from = 1, count = 10, id = id, around = 2 }`)
	of := game.Entrant{ID: t.ID, Name: t.Name}
	query := game.LeaderboardQuery{From: t.From, Count: t.Count, Of: of, Around: t.Around}
	return c.act(c.tx.LeaderboardRead(c.name(1), query, c.reply(3)))
}

func standingValue(s *event.Standing) any {
	if s == nil {
		return nil
	}
	return script.Table{
		"rank", float64(s.Rank), "character", float64(s.Character), "name", s.Name, "score", float64(s.Score),
	}
}

func standingValues(all []event.Standing) []any {
	values := []any{}
	for i := range all {
		values = append(values, standingValue(&all[i]))
	}
	return values
}
