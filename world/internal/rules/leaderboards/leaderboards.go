// Package leaderboards is a zone's side of the realm's leaderboards: what clients may read of them, and the events that
// they raise. The scores are in the database.
package leaderboards

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/realm"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
)

// maxClientCount is the most standings that a client may ask for. With all its neighbours and the longest names, such a
// page still fits in a frame.
const maxClientCount = 50

type boards struct {
	z     *rules.Zone
	realm *realm.Rules
}

// Register adds leaderboards to a zone.
func Register(z *rules.Zone, shared *realm.Rules) {
	b := &boards{z, shared}
	command.Handle(z.Commands, b.read, command.Always|command.NoHandlers)
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) { b.list(e, z.World) })
	z.On.EntityReloaded.Subscribe(func(reload zone.EntityReload) {
		if reload.Entity.Player != nil {
			b.list(reload.Entity, reload.From)
		}
	})
	realm.HandleResult(shared, b.pageRead)
	realm.HandleResult(shared, b.scoreSubmitted)
	realm.Handle(shared, b.seasonEnded)
	realm.Handle(shared, b.seasonWon)
}

// list tells e's client which boards it may read, unless there are none and a former world had none either.
func (b *boards) list(e *entity.Entity, former *content.World) {
	var shown []*proto.Leaderboard
	for _, board := range b.z.World.Leaderboards {
		if board.Shown {
			shown = append(shown,
				&proto.Leaderboard{Kind: board.Kind, Name: board.Name, LowerIsBetter: board.LowerIsBetter()})
		}
	}
	if shown != nil || slices.ContainsFunc(former.Leaderboards, func(l content.Leaderboard) bool { return l.Shown }) {
		list := &proto.Leaderboards{Boards: shown}
		b.z.Views.Tell(e, &proto.Event{What: &proto.Event_Leaderboards{Leaderboards: list}})
	}
}

func (b *boards) read(by command.Request, c *proto.Command_ReadLeaderboard) zone.Refusal {
	wanted, id := c.ReadLeaderboard, by.Actor.Player.ID
	board := b.z.World.Leaderboard(wanted.GetKind())
	if board == nil || !board.Shown {
		return zone.Refuse(proto.Reason_INVALID)
	}
	question := realmio.ReadBoard{
		Board: realmio.BoardOf(board), From: max(1, int64(wanted.From)), Count: int64(wanted.Count),
		Of: realmio.Address{Character: id}, Around: int64(wanted.Around), Seq: by.Seq,
	}
	if question.Check() != nil || question.Count > maxClientCount {
		return zone.Refuse(proto.Reason_INVALID)
	}
	return b.realm.Ask(id, question)
}

func (b *boards) sendPage(e *entity.Entity, q realmio.ReadBoard, page realmio.BoardPage, refusal realmio.Refusal) {
	m := &proto.LeaderboardPage{
		Seq: q.Seq, Kind: q.Board.Name, Season: uint64(page.Season), Size: uint32(page.Size), Ends: uint64(page.Ends),
		Standings: messages(page.Standings...), Around: messages(page.Around...),
	}
	if page.Own != nil {
		m.Own = messages(*page.Own)[0]
	}
	event := &proto.Event{What: &proto.Event_LeaderboardPage{LeaderboardPage: m}}
	if refusal != "" || !b.z.Views.TellIfRoom(e, event) {
		b.z.Views.Fail(e, q.Seq, proto.Reason_BUSY)
	}
}

func messages(standings ...realmio.Standing) (all []*proto.Standing) {
	for _, s := range standings {
		all = append(all, &proto.Standing{Rank: uint32(s.Rank), Name: s.Name, Score: s.Score})
	}
	return all
}
