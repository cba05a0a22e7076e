package node

import (
	"errors"
	"runtime"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
)

// choresAtOnce is how many run together in a cluster, where they share trips to the database.
const choresAtOnce = 256

// runChores does the roster's work in the database. The roster has one chore at a time for
// each character, so their order does not matter.
func (n *Node) runChores() {
	turns := make(chan struct{}, choresAtOnce)
	for {
		select {
		case <-n.ctx.Done():
			return
		case <-n.chores.ready:
		}
		for _, chore := range n.chores.take() {
			if n.config.Cluster == nil {
				runtime.Gosched() // for ticks, if there is only one core
				n.doAlone(chore)
				continue
			}
			turns <- struct{}{}
			n.running.Go(func() {
				defer func() { <-turns }()
				n.doInCluster(chore)
			})
		}
	}
}

func (n *Node) doAlone(chore roster.Effect) {
	switch e := chore.(type) {
	case roster.Load:
		c, err := n.config.Store.Load(n.ctx, e.ID)
		n.Send(roster.Loaded{ID: e.ID, Character: c, Failure: n.reasonFor(err)})
	case roster.Erase:
		n.Send(roster.Deleted{ID: e.ID, Failure: n.reasonFor(n.config.Store.Delete(n.ctx, e.ID))})
	}
}

func (n *Node) doInCluster(chore roster.Effect) {
	leases, self := n.config.Cluster.Leases, n.config.Cluster.Self.ID
	switch e := chore.(type) {
	case roster.Load:
		m := roster.Loaded{ID: e.ID}
		m.Failure = n.insist(func() (err error) {
			m.Character, m.Custody, err = leases.Claim(n.ctx, self, e.ID)
			return err
		})
		n.Send(m)
	case roster.Erase:
		tries := 0
		failure := n.insist(func() error {
			tries++
			if err := leases.Erase(n.ctx, self, e.ID); tries == 1 || !errors.Is(err, store.ErrNotFound) {
				return err
			}
			return nil // an earlier try worked after all
		})
		n.Send(roster.Deleted{ID: e.ID, Failure: failure})
	case roster.Survey:
		m := roster.Surveyed{Asked: e}
		if n.insist(func() error { return n.survey(&m) }) != proto.Reason_NONE {
			m = roster.Surveyed{} // so the roster asks again
		}
		n.Send(m)
	}
}

func (n *Node) survey(m *roster.Surveyed) (err error) {
	leases := n.config.Cluster.Leases
	if len(m.Asked.Owners) > 0 {
		m.Owners, err = leases.LoadAll(n.ctx, m.Asked.Owners)
	}
	if m.Asked.Ghosts && err == nil {
		m.Ghosts, err = leases.Ghosts(n.ctx, n.config.Clock.Now())
	}
	if m.Asked.Groups && err == nil {
		m.Groups, err = leases.Groups(n.ctx)
	}
	return err
}

// choreTries bounds the time that one character whose row cannot be read holds up the others.
const choreTries = 10

// insist tries again while the database fails, because a claim that fails may have been made.
// Tries while the lease has lapsed do not count.
func (n *Node) insist(try func() error) proto.Reason {
	for tries := 1; ; tries++ {
		err := try()
		if errors.Is(err, store.ErrEvicted) {
			n.lose(err)
		}
		if answered := err == nil || errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrOwnedElsewhere); answered || tries == choreTries {
			return n.reasonFor(err)
		}
		if !sleep(n.ctx, 2*retryPause) || !n.awaitLease(n.ctx) {
			return proto.Reason_SHUTTING_DOWN
		}
	}
}

func (n *Node) reasonFor(err error) proto.Reason {
	switch {
	case err == nil:
		return proto.Reason_NONE
	case errors.Is(err, store.ErrNotFound):
		return proto.Reason_NO_SUCH_CHARACTER
	case errors.Is(err, store.ErrOwnedElsewhere):
		return proto.Reason_CHARACTER_ONLINE
	}
	n.config.Log.Named("store").Error("the database failed", zap.Error(err))
	return proto.Reason_SERVER_ERROR
}
