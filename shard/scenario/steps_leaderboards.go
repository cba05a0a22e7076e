package scenario

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/suggest"
)

// leaderboardsArea is what the database has of leaderboards, and what clients read of them.
func leaderboardsArea() area {
	return area{
		title: "Leaderboards",
		steps: []step{
			{"standings", "LEADERBOARD", "Shows the season and the first 100, whether or not clients may see them.",
				tellStandings},
		},
		actions: []action{
			{"leaderboards", "", "Shows those that the client may read.", tellLeaderboards},
			{"leaderboard", "LEADERBOARD [FROM [COUNT [AROUND]]]",
				"Reads 10 standings from rank 1, and the character's own with 1 neighbour on each side.",
				readLeaderboard},
		},
		message: func(_ *stage, a *actor, m *proto.ServerMessage) {
			if m.GetArrival() != nil {
				stateOf[leaderboardsState](a).shown = nil
			}
		},
		event: narrateLeaderboards,
	}
}

type leaderboardsState struct{ shown []*proto.Leaderboard }

func tellStandings(s *stage, args []string) {
	board := s.World.Leaderboard(args[0])
	if board == nil {
		s.fail("there is no leaderboard %q%s", args[0], suggest.Hint(args[0], s.World.LeaderboardKinds()))
	}
	question := realmio.ReadBoard{Board: realmio.BoardOf(board), From: 1, Count: realmio.MaxStandings}
	var page realmio.BoardPage
	outcome, err := s.SharedState.Ask(context.Background(), s.Now, 0, realmio.Pack(question))
	if err == nil {
		err = json.Unmarshal([]byte(outcome.Data), &page)
	}
	if err != nil {
		s.Fatalf("%v", err)
	}
	var all []*proto.Standing
	for _, one := range page.Standings {
		all = append(all, &proto.Standing{Rank: uint32(one.Rank), Name: one.Name, Score: one.Score})
	}
	s.tell("%s, season %d: %s", board.Kind, page.Season, listStandings(all))
}

func listStandings(all []*proto.Standing) string {
	var words []string
	for _, s := range all {
		words = append(words, fmt.Sprintf("#%d %s %d", s.Rank, s.Name, s.Score))
	}
	if words == nil {
		return "nobody"
	}
	return strings.Join(words, ", ")
}

func tellLeaderboards(s *stage, a *actor, _ []string) {
	shown := stateOf[leaderboardsState](a).shown
	for _, board := range shown {
		s.tell("%s may read %s, %q", a.name, board.Kind, board.Name)
	}
	if len(shown) == 0 {
		s.tell("%s may read no leaderboard", a.name)
	}
}

func readLeaderboard(s *stage, a *actor, args []string) {
	numbers := []string{"1", "10", "1"}
	copy(numbers, args[1:])
	s.do(a, "read_leaderboard { kind: %q from: %d count: %d around: %d }",
		args[0], s.number(numbers[0]), s.number(numbers[1]), s.number(numbers[2]))
}

func narrateLeaderboards(s *stage, a *actor, event *proto.Event) {
	if list := event.GetLeaderboards(); list != nil {
		stateOf[leaderboardsState](a).shown = list.Boards
	}
	page := event.GetLeaderboardPage()
	if page == nil {
		return
	}
	s.tell("%s reads %s, season %d, of %d: %s",
		a.name, page.Kind, page.Season, page.Size, listStandings(page.Standings))
	if page.Own != nil {
		s.tell("%s is #%d: %s", a.name, page.Own.Rank, listStandings(page.Around))
	}
}
