package roster

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// tellPause is the least time between two words to a login about its place.
const tellPause = time.Second

// line is the logins that wait for a seat on one map: people, then bots, then
// residents, each in the order that they came.
type line struct {
	ranks  [3][]*presence
	toldAt world.Time // their places
	moved  bool       // since then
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

func (r *Roster) wait(p *presence, area *content.Map) {
	l, rank := &r.maps[area.Index].line, rankOf(p)
	p.waitsFor, l.ranks[rank] = area, append(l.ranks[rank], p)
	r.tellPlace(p, l.ahead(rank+1))
	r.lineMoved(l)
}

// stopWaiting takes p out of its line, if it is in one.
func (r *Roster) stopWaiting(p *presence) {
	if p.waitsFor == nil {
		return
	}
	l := &r.maps[p.waitsFor.Index].line
	rank := &l.ranks[rankOf(p)]
	if at := slices.Index(*rank, p); at == 0 {
		(*rank)[0], *rank = nil, (*rank)[1:]
	} else {
		*rank = slices.Delete(*rank, at, at+1)
	}
	p.waitsFor, p.place = nil, 0
	r.lineMoved(l)
}

func (r *Roster) lineMoved(l *line) {
	l.moved = true
	r.wake(r.now.Add(tellPause))
}

// admitWaiting gives a map's free seats to its line. It runs in the step that
// frees them, so that no later login or warp takes them first.
func (r *Roster) admitWaiting(area *content.Map) {
	l := &r.maps[area.Index].line
	for rank := range l.ranks {
		for len(l.ranks[rank]) > 0 {
			p := l.ranks[rank][0]
			if r.saving.Stalled || !area.Private && r.vacancy(area, nil, needOf(p.wanted)) == nil {
				return
			}
			r.stopWaiting(p)
			r.enter(p)
		}
	}
}

func (r *Roster) tellPlaces(l *line) {
	if !l.moved {
		return
	}
	if next := l.toldAt.Add(tellPause); r.now < next {
		r.wake(next)
		return
	}
	l.moved, l.toldAt = false, r.now
	for place, p := range slices.Concat(l.ranks[:]...) {
		r.tellPlace(p, place+1)
	}
}

func (r *Roster) tellPlace(p *presence, place int) {
	if p.place == place {
		return
	}
	p.place = place
	r.tellQueued(p, p.waitsFor.Name, place)
}

func (r *Roster) tellQueued(p *presence, area string, place int) {
	queued := &proto.Queued{Map: area, Place: uint32(place)}
	// A map's name is UTF-8, so this cannot fail.
	frame, _ := proto.AppendFrame(nil, &proto.ServerMessage{Body: &proto.ServerMessage_Queued{Queued: queued}})
	r.emit(Tell{p.wanted.Sink, frame})
}
