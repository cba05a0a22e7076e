package sim

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

// checkLeaderboard runs at the end. Each point of testdata/leaderboards.lua must be on the board, or else have been in
// the final standings of one season, which reach both the realm and the character once.
func (s *sim) checkLeaderboard() {
	contents := s.awaitOperations()
	question := realmio.ReadBoard{Board: realmio.Board{Name: "steps"}, From: 1, Count: realmio.MaxStandings}
	outcome := must(s.disk.shared.Ask(context.Background(), s.now, 0, realmio.Pack(question)))
	var page realmio.BoardPage
	must(0, json.Unmarshal([]byte(outcome.Data), &page))
	if int(page.Size) != len(page.Standings) {
		fail(exactlyOnce, "a leaderboard has %d scores, and shows %v", page.Size, page.Standings)
	}
	present, unannounced := map[world.CharacterID]int{}, map[world.CharacterID]int{}
	addScores(present, page.Standings)
	for _, d := range contents.Deliveries[0] {
		ended, _ := realmio.Unpack[realmio.SeasonEnded](d.Payload) // any other kind has no standings
		addScores(unannounced, ended.Standings)
	}
	for id := range s.disk.lastID + 1 {
		c, exists := s.disk.characters[id]
		if !exists {
			continue
		}
		scored, won := numberField(c, "scored"), numberField(c, "won")
		s.tally["points paid to winners"] += won
		for _, d := range contents.Deliveries[id] {
			waiting, _ := realmio.Unpack[realmio.SeasonWon](d.Payload)
			won += int(waiting.Score)
		}
		ranked := number(contents.Values.Get(realmio.KeySpace, "ranked:"+strconv.Itoa(int(id)))) + unannounced[id]
		if past := scored - present[id]; won != past || ranked != past {
			fail(exactlyOnce, "character %d has scored %d in seasons that have ended, but it is paid for %d, "+
				"and the realm is told of %d", id, past, won, ranked)
		}
	}
}

func addScores(to map[world.CharacterID]int, standings []realmio.Standing) {
	for _, s := range standings {
		to[s.Character] += int(s.Score)
	}
}

func numberField(c world.Character, name string) int {
	for _, f := range c.Fields {
		if f.Name == name {
			return number(f.Value)
		}
	}
	return 0
}
