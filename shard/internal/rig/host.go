package rig

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// host is a realm as its engine sees it.
type host struct{ realm *Realm }

func (h host) Now() world.Time            { return h.realm.Now }
func (h host) MachineTime() time.Time     { return time.UnixMilli(int64(h.realm.Now)) }
func (h host) Send(m roster.Message)      { h.realm.Send(m) }
func (h host) StartQuery(q *engine.Query) { h.realm.queries = append(h.realm.queries, q) }
func (h host) Observe(roster.Effect)      {}
func (h host) Halt(cause error)           { h.realm.t.Fatalf("%v", cause) }

func (h host) NewRunner(config *world.Config) engine.Runner {
	s := &runner{realm: h.realm}
	// What a scenario expects does not depend on which shard opened first.
	config.ViewPhase = 0
	config.Extensions = world.Extensions{Hooks: h.realm.config.Hooks}
	if h.realm.config.Extensions != nil {
		config.Extensions = h.realm.config.Extensions()
	}
	if h.realm.config.SeedByName {
		config.Seed = xxhash.Sum64String(config.Map.Name) + uint64(config.Shard)
	}
	config.PhaseEnded = func(p world.Phase) {
		if p == world.Searching && h.realm.doomed == s.shard.ID {
			panic(planted)
		}
	}
	return s
}

// runner steps one shard when the test says so.
type runner struct {
	realm   *Realm
	shard   *engine.Shard
	crashed bool
}

func (s *runner) Start(opened *engine.Shard) {
	s.shard = opened
	s.realm.shards = append(s.realm.shards, s)
}

func (s *runner) Stop() {
	s.shard.Close()
	s.realm.shards = slices.DeleteFunc(s.realm.shards, func(other *runner) bool { return other == s })
}

func (s *runner) step() {
	if !s.crashed {
		s.release(s.shard.Step(s.realm.Now))
	}
}

// asleep reports whether a server would leave the shard without a step in this tick. It takes the inbox's wake-up.
func (s *runner) asleep() bool {
	select {
	case <-s.shard.Inbox.Wake():
		return false
	default:
		return s.shard.Due() > s.realm.Now && s.realm.doomed != s.shard.ID
	}
}

func (s *runner) release(out *shard.Output) {
	r := s.realm
	if crash := out.Crash; crash != nil {
		if crash.Cause != planted {
			r.t.Fatalf("%s\n%s", crash.Cause, crash.Stack)
		}
		s.crashed = true
		maps.DeleteFunc(r.holder, func(_ world.CharacterID, id shard.ID) bool { return id == s.shard.ID })
	}
	r.ScriptLogs = append(r.ScriptLogs, out.ScriptLogs...)
	r.Ledger = append(r.Ledger, out.Ledger...)
	r.Incidents = append(r.Incidents, out.Incidents...)
	for _, report := range out.Reports {
		r.checkOwner(s.shard.ID, report)
	}
	s.shard.Release(r.Now, out)
}

// checkOwner fails the test if a character is ever in two zones.
func (r *Realm) checkOwner(id shard.ID, report zoneio.Report) {
	switch report.News.(type) {
	case zoneio.CorpseGone, zoneio.CorpseTaken, zoneio.HandedOver, zoneio.TakenOver:
		return
	}
	if holder, held := r.holder[report.Character]; held && holder != id {
		r.t.Fatalf("shard %d reported %#v while shard %d had the character", id, report, holder)
	}
	switch report.News.(type) {
	case zoneio.Settled:
		r.holder[report.Character] = id
	case zoneio.Departed, zoneio.LoggedOut:
		delete(r.holder, report.Character)
	}
}

// database keeps characters and groups in the realm's maps.
type database struct{ realm *Realm }

func (d database) Load(_ context.Context, id world.CharacterID) (world.Character, error) {
	c, ok := d.realm.Saved[id]
	if !ok {
		return c, store.ErrNotFound
	}
	return c, nil
}

func (d database) Delete(ctx context.Context, id world.CharacterID) error {
	_, err := d.Load(ctx, id)
	delete(d.realm.Saved, id)
	d.realm.SharedState.DeleteCharacter(id)
	return err
}

func (d database) Save(ctx context.Context, _ world.Time, batch store.Batch) error {
	r := d.realm
	for _, g := range batch.Groups {
		r.Groups[g.ID] = g
		if len(g.Members) == 0 {
			delete(r.Groups, g.ID)
		}
	}
	for _, c := range batch.Characters {
		if old, ok := r.Saved[c.ID]; !ok || c.Epoch < old.Epoch || c.Revision <= old.Revision {
			return fmt.Errorf("%+v would be saved over %+v", c, old)
		}
		r.Saved[c.ID] = c
	}
	return r.SharedState.Save(ctx, batch)
}
