package admin

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A character that is between nodes is looked for again after retryPause, for up to retryTime.
const retryPause, retryTime = 25 * time.Millisecond, 3 * time.Second

// order is an operation on a character, or a kick.
type order struct {
	Name      string
	Operation zoneio.Operation
	Kick      bool
}

type outcome struct {
	Character Character
	Refusal   proto.Reason
}

// missed reports whether nothing was done, as the node does not have the character.
func (o outcome) missed() bool {
	return o.Refusal == proto.Reason_NO_SUCH_CHARACTER || o.Refusal == proto.Reason_IN_TRANSIT
}

func (a *characterAPI) orderHere(ctx context.Context, in order) (_ outcome, err error) {
	var result zoneio.Operated
	if in.Kick {
		result, err = a.Node.Kick(ctx, in.Name)
	} else {
		result, err = a.Node.Operate(ctx, in.Name, in.Operation)
	}
	c := describe(result.Character, true)
	c.Node = a.Self.Name
	return outcome{c, result.Refusal}, err
}

// runOnOwner carries out an order wherever its character is. It tries again only after a node has
// said that it did nothing, so the order acts once at most.
func (a *characterAPI) runOnOwner(ctx context.Context, in order) (outcome, error) {
	result, err := a.orderHere(ctx, in)
	if a.Bus == nil {
		return result, err
	}
	giveUp := time.Now().Add(retryTime)
	for pause := time.Duration(0); err == nil && result.missed(); pause = retryPause {
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(pause):
		}
		holder, failure := a.Store.Characters.OwningNode(ctx, in.Name)
		switch {
		case failure != nil && !errors.Is(failure, store.ErrNotFound):
			return result, failure
		case holder == 0:
			return outcome{Refusal: proto.Reason_NO_SUCH_CHARACTER}, nil
		case time.Now().After(giveUp):
			return outcome{Refusal: proto.Reason_IN_TRANSIT}, nil
		}
		members := a.members()
		if at := slices.IndexFunc(members, func(m store.Member) bool { return m.ID == holder }); at >= 0 {
			result, err = a.orderCall.on(ctx, members[at], in)
		}
	}
	return result, err
}

func (a *characterAPI) notify(ctx context.Context, character, text string) {
	notice := zoneio.Operation{Verb: zoneio.Notify, Text: text}
	if a.Bus == nil {
		a.Node.Send(roster.Request{Name: character, Operation: notice})
		return
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, _ = a.runOnOwner(ctx, order{Name: character, Operation: notice}) // there is nobody else to tell
}
