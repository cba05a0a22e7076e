package roster

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// tellPause is the least time between two messages to a login about its place.
const tellPause = time.Second

// line is the logins that wait for a seat on one map: people, then bots, then
// residents, each in the order that they came.
type line struct {
	ranks  [3][]*presence
	toldAt world.Time // when they were last told their places
	moved  bool       // a place has changed since then
}

func rankOf(p *presence) int {
	switch {
	case p.wanted.Resident:
		return 2
	case p.last.Bot:
		return 1
	}
	return 0
}

// ahead returns how many wait in the ranks before this one.
func (l *line) ahead(rank int) (n int) {
	for _, waiting := range l.ranks[:rank] {
		n += len(waiting)
	}
	return n
}

func (l *line) length() int { return l.ahead(len(l.ranks)) }

// loginQueue has logins wait while a map is full, or the database is stalled.
type loginQueue struct {
	*step
	shards   *shardTable
	handoffs *handoffs
}

func (lq *loginQueue) wait(p *presence, area *content.Map) {
	l, rank := &lq.shards.maps[area.Index].line, rankOf(p)
	p.become(queued)
	p.waitsFor, l.ranks[rank] = area, append(l.ranks[rank], p)
	lq.tellPlace(p, l.ahead(rank+1))
	lq.lineMoved(l)
}

// stopWaiting takes p out of its line, if it is in one.
func (lq *loginQueue) stopWaiting(p *presence) {
	if p.state != queued {
		return
	}
	l := &lq.shards.maps[p.waitsFor.Index].line
	rank := &l.ranks[rankOf(p)]
	if at := slices.Index(*rank, p); at == 0 {
		(*rank)[0], *rank = nil, (*rank)[1:]
	} else {
		*rank = slices.Delete(*rank, at, at+1)
	}
	p.become(offline)
	p.waitsFor, p.place = nil, 0
	lq.lineMoved(l)
}

func (lq *loginQueue) lineMoved(l *line) {
	l.moved = true
	lq.wake(lq.now.Add(tellPause))
}

// admitWaiting gives a map's free seats to its line. It runs in the step that
// frees them, so that no later login or warp takes them first.
func (lq *loginQueue) admitWaiting(area *content.Map) {
	l := &lq.shards.maps[area.Index].line
	for rank := range l.ranks {
		for len(l.ranks[rank]) > 0 {
			p := l.ranks[rank][0]
			if lq.saving.Stalled || !area.Private && lq.shards.vacancy(area, priorityOf(p.wanted)) == nil {
				return
			}
			lq.stopWaiting(p)
			lq.handoffs.enter(p)
		}
	}
}

func (lq *loginQueue) tellPlaces(l *line) {
	if !l.moved {
		return
	}
	if next := l.toldAt.Add(tellPause); lq.now < next {
		lq.wake(next)
		return
	}
	l.moved, l.toldAt = false, lq.now
	for place, p := range slices.Concat(l.ranks[:]...) {
		lq.tellPlace(p, place+1)
	}
}

func (lq *loginQueue) tellPlace(p *presence, place int) {
	if p.place != place {
		p.place = place
		lq.tellQueued(p, p.waitsFor.Name, place)
	}
}

func (lq *loginQueue) tellQueued(p *presence, area string, place int) {
	message := &proto.Queued{Map: area, Place: uint32(place)}
	// A map's name is UTF-8, so this cannot fail.
	frame, _ := proto.AppendFrame(nil, &proto.ServerMessage{Body: &proto.ServerMessage_Queued{Queued: message}})
	lq.emit(Tell{p.wanted.Sink, frame})
}

func (lq *loginQueue) fillSeats() {
	for ; len(lq.shards.freed) > 0; lq.shards.freed = lq.shards.freed[1:] {
		lq.admitWaiting(lq.shards.freed[0])
	}
}
