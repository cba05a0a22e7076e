package resident

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/cluster"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
)

const (
	moveService = "resident.move"
	// A node looks for its share of the residents this often, and after so many queries of the
	// database rests for roundPause.
	searchPause, queriesAtOnce = 2 * time.Second, 16
)

// Cluster makes a pool part of a realm of several nodes, in which a resident runs on the node
// that has its character. The count is then the realm's.
type Cluster struct {
	Bus     *cluster.Bus
	Self    shard.NodeID
	Members func() []store.Member
	// OwningNode is [store.Characters.OwningNode].
	OwningNode func(ctx context.Context, character string) (shard.NodeID, error)
}

// move has a node run a resident. With no Token it logs in.
type move struct {
	Number int
	Token  string
}

// admit gives a resident to its worker.
func (p *Pool) admit(m move) {
	if m.Number >= 1 && m.Number <= int(p.wanted.Load()) {
		p.workers[(m.Number-1)%len(p.workers)].expect(m)
	}
}

// forward passes on a resident that was redirected. If the message is lost, a search logs the resident in again.
func (p *Pool) forward(to *proto.Node, m move) {
	c := p.config.Cluster
	for _, member := range c.Members() {
		if member.Name == to.Name {
			_ = cluster.Tell(c.Bus, member.ID, moveService, m) // a move can always be encoded
		}
	}
}

// search logs in those of this node's share of the residents that no node has. Should two nodes
// both do so, the second login ends the first.
func (p *Pool) search(ctx context.Context) {
	c, started := p.config.Cluster, map[int]time.Time{}
	for ctx.Err() == nil {
		members := slices.DeleteFunc(slices.Clone(c.Members()), func(m store.Member) bool { return m.Draining })
		place := slices.IndexFunc(members, func(m store.Member) bool { return m.ID == c.Self })
		for number, queries := place+1, 1; place >= 0 && number <= int(p.wanted.Load()); number += len(members) {
			if time.Since(started[number]) < retryPause || p.workers[(number-1)%len(p.workers)].runs(number) {
				continue
			}
			owner, err := c.OwningNode(ctx, proto.BotPrefix+accountOf(number))
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				break // the node reports a database that is down
			}
			if owner == 0 {
				started[number] = time.Now()
				p.admit(move{Number: number})
			}
			queries++
			if queries%queriesAtOnce == 0 {
				sleep(ctx, roundPause)
			}
		}
		sleep(ctx, searchPause)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// expect and runs are all of a worker that other goroutines may call.
func (w *worker) expect(m move) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.expected[m.Number] = m.Token
}

func (w *worker) runs(number int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.here[number]
}

// takeExpected starts the residents that are expected. It leaves any that a later resize is to add.
func (w *worker) takeExpected() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for number, token := range w.expected {
		if at := (number - 1) / w.pool.config.Workers; at < len(w.residents) {
			r := w.residents[at]
			w.disconnect(r)
			r.away, r.token, r.retryAt, w.here[number] = false, token, time.Time{}, true
			w.wake(at)
		} else if number <= int(w.pool.wanted.Load()) {
			continue
		}
		delete(w.expected, number)
	}
}

// release ends a resident's time on this node.
func (w *worker) release(r *resident) {
	w.disconnect(r)
	r.stopScript()
	w.mu.Lock()
	defer w.mu.Unlock()
	r.away = true
	delete(w.here, r.number)
}
