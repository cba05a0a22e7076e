package node

import (
	"context"
	"errors"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Status describes a realm.
type Status struct {
	roster.Status
	// Shards takes the place of the roster's list.
	Shards []ShardStatus `json:"shards"`
	// Handoffs, Ticks and Overruns are of all shards, since the start.
	Handoffs uint64 `json:"handoffs"`
	Ticks    uint64 `json:"ticks"`
	Overruns uint64 `json:"overruns"`
	// DegradedTicks is those of Ticks in which a shard had lowered its view rate.
	DegradedTicks uint64 `json:"degraded_ticks"`
	// SaveLagMS is how long the oldest save that is not durable has waited, and
	// SaveError is why the latest commit failed.
	SaveLagMS int64  `json:"save_lag_ms"`
	SaveError string `json:"save_error,omitempty"`
	// Stalled is whether logins wait for the database.
	Stalled bool `json:"stalled"`
	// DatabaseLost is whether the database's files were deleted, replaced or emptied. SaveError says more.
	DatabaseLost bool `json:"database_lost,omitempty"`
	// Paused is whether the node's lease has lapsed.
	Paused bool `json:"paused,omitempty"`
}

// ShardStatus describes one shard.
type ShardStatus struct {
	roster.ShardStatus
	Load
	// Stalled is whether its tick has been running for 2 s or more.
	Stalled bool `json:"stalled,omitempty"`
}

// Status returns the realm's state, as of after every message sent so far.
func (n *Node) Status(ctx context.Context) (Status, error) {
	return ask(ctx, n, func(r *roster.Roster) Status {
		status := Status{Status: r.Status(), Handoffs: n.handoffs, Paused: !n.engine.Lease.Held()}
		now := n.config.Clock.Now()
		status.Ticks, status.Overruns, status.DegradedTicks = n.closed.Ticks, n.closed.Overruns, n.closed.DegradedTicks
		for _, s := range status.Status.Shards {
			t := n.shards[s.ID]
			if t == nil {
				continue // it opens once the lease is renewed
			}
			load := t.meter.read(now)
			status.Shards = append(status.Shards, ShardStatus{s, load, t.watchdog.stalled()})
			status.Ticks, status.Overruns = status.Ticks+load.Ticks, status.Overruns+load.Overruns
			status.DegradedTicks += load.DegradedTicks
		}
		saves := n.engine.Writer.Status()
		status.SaveLagMS, status.Stalled = saves.Lag.Milliseconds(), saves.Stalled
		if saves.Failure != nil {
			status.SaveError = saves.Failure.Error()
		}
		_, status.DatabaseLost = errors.AsType[*sqlite.LossError](saves.Failure)
		return status
	})
}

// Who lists the characters in the world.
func (n *Node) Who(ctx context.Context) ([]roster.Whereabouts, error) {
	return ask(ctx, n, (*roster.Roster).Who)
}

// Operate has the shard of a character act on it, once any handoff has ended.
func (n *Node) Operate(ctx context.Context, name string, op zoneio.Operation) (zoneio.Operated, error) {
	reply := make(chan zoneio.Operated, 1)
	n.Send(roster.Request{Name: name, Operation: op, Reply: reply})
	return await(ctx, n, reply)
}

// Kick logs a character out, and drops its client.
func (n *Node) Kick(ctx context.Context, name string) (zoneio.Operated, error) {
	reply := make(chan zoneio.Operated, 1)
	n.Send(roster.Kick{Name: name, Reply: reply})
	return await(ctx, n, reply)
}
