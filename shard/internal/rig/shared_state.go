package rig

import (
	"context"
	"fmt"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/zoneio"
)

// sharedState is a realm's shared state as its engine sees it. What a server would only log, it shows as a script's
// failure, or fails the test for.
type sharedState struct{ realm *Realm }

func (s sharedState) Sync(ctx context.Context, now world.Time, request shard.Sync) (shard.Synced, error) {
	r := s.realm
	done, err := r.SharedState.Sync(ctx, now, request)
	if err != nil || done.RoundFailed {
		r.t.Fatalf("%v %v", err, done.Faults)
	}
	for _, fault := range done.Faults {
		r.ScriptLogs = append(r.ScriptLogs, zoneio.ScriptLog{File: "realm", Text: fmt.Sprint(fault), Failed: true})
	}
	return done, nil
}

func (s sharedState) Ask(
	ctx context.Context, now world.Time, asker world.CharacterID, question realmio.Payload,
) (realmio.Outcome, error) {
	outcome, err := s.realm.SharedState.Ask(ctx, now, asker, question)
	if err != nil {
		s.realm.t.Fatalf("%v", err)
	}
	return outcome, nil
}
