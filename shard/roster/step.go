package roster

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// step is what every part of a roster shares: the settings, who is online here and on other nodes, the time, and
// the effects of the step under way.
type step struct {
	config   Config
	saving   Saving
	stopping bool
	// operationsBehind is set while too many operations wait in the database.
	operationsBehind bool
	copies           valueCopies

	presences presences
	social    *social.Service
	nodes     *cluster.Nodes
	directory *cluster.Directory
	updates   *cluster.Updates
	forwarder *cluster.Forwarder
	offers    *cluster.Offers
	claims    *cluster.Claims
	scanner   *cluster.Scanner

	now     world.Time
	due     world.Time // of the next tick
	effects []Effect
}

// assert panics if an invariant is broken, because going on could copy or lose a character.
func assert(holds bool, invariant string) {
	if !holds {
		panic("roster: it must be so that " + invariant)
	}
}

func (st *step) emit(e Effect) {
	switch e := e.(type) {
	case Post:
		st.updateCopy(e.Shard)
	case Close:
		delete(st.copies.versions, e.Shard)
	}
	st.effects = append(st.effects, e)
}

// wake has tick called at a time, or earlier.
func (st *step) wake(at world.Time) { st.due = min(st.due, at) }

// settings returns what every zone is to have.
func (st *step) settings() zoneio.Settings {
	s := st.config.Settings
	s.Frozen, s.OperationsBehind = st.saving.Full, st.operationsBehind
	return s
}

func (st *step) order(p *presence, order zoneio.Order, route *shard.Route) {
	st.emit(Post{p.location.id, shard.Order{Character: p.id, Order: order, Route: route}})
}

func (st *step) reply(m Request, result zoneio.Operated) {
	if m.Reply != nil {
		st.emit(Reply{m.Reply, result})
	}
}

func (st *step) dropRequests(p *presence, reason proto.Reason) {
	for _, m := range p.requests {
		st.reply(m, zoneio.Operated{Refusal: reason})
	}
	p.requests = nil
}

// begin gives p's shard an order that it will report on, and puts p in the state that waits for the report.
func (st *step) begin(p *presence, next state, order zoneio.Order, route *shard.Route) {
	p.become(next)
	st.order(p, order, route)
}
