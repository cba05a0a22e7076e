package accounts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// deletionsAtOnce is how many accounts share one reading of the tables.
	deletionsAtOnce = 100
	// deletionWait is how long [Service.AwaitDeletion] waits, and lookPause the time between two looks at what is
	// awaited.
	deletionWait, lookPause = 4 * time.Second, 50 * time.Millisecond
	// A round that has failed is tried again after retryPause. After each idlePause a node looks for the deletions that
	// another has left.
	retryPause, idlePause = 5 * time.Second, time.Minute
	// savePause lets the saves that are under way reach the database, before it is searched for names.
	savePause = 500 * time.Millisecond
	// maxSearches bounds how often other characters are searched, as a player may keep adding a name to its friends.
	maxSearches = 5
	// holdersAtOnce is how many characters one call tells to forget.
	holdersAtOnce = 200
)

// AwaitDeletion finishes a deletion that has begun, and reports whether that took only a few seconds. If not, it
// goes on.
func (s *Service) AwaitDeletion(ctx context.Context, account int64) (done bool) {
	select {
	case s.wake <- struct{}{}:
	default:
	}
	ctx, cancel := context.WithTimeout(ctx, deletionWait)
	defer cancel()
	s.Publish(ctx, account) // The current round may take long.
	for pause(ctx, lookPause) {
		if _, err := s.AccountByID(ctx, account); errors.Is(err, store.ErrNotFound) {
			return true
		}
	}
	return false
}

func (s *Service) runDeletions(ctx context.Context) {
	for ctx.Err() == nil {
		var next <-chan time.Time
		switch found, err := s.deleteSome(ctx); {
		case err != nil && ctx.Err() == nil:
			s.config.Log.Warn("cannot finish deleting an account yet, and will try again", zap.Error(err))
			next = time.After(retryPause)
		case found:
			continue
		case s.config.Bus != nil:
			next = time.After(idlePause)
		}
		select {
		case <-ctx.Done():
		case <-s.wake:
		case <-next:
		}
	}
}

// deleteSome is one round. Each of its steps is safe to repeat, also on several nodes at once.
func (s *Service) deleteSome(ctx context.Context) (found bool, err error) {
	begun, err := s.Deletions(ctx, deletionsAtOnce)
	var emptied []store.Deletion
	for _, d := range begun {
		if failure := s.deleteCharacters(ctx, d); failure != nil {
			err = errors.Join(err, fmt.Errorf("account %d: %w", d.Account.ID, failure))
		} else {
			emptied = append(emptied, d)
		}
	}
	if len(emptied) == 0 {
		return false, err
	}
	if failure := s.forget(ctx, store.NamesOf(emptied)); failure != nil {
		return true, errors.Join(err, failure)
	}
	for _, d := range emptied {
		if failure := s.EndDeletion(ctx, d.Account.ID); failure != nil {
			return true, errors.Join(err, failure)
		}
		s.config.Log.Info("deleted an account", zap.String("alias", store.Alias(d.Account.ID)))
	}
	return true, err
}

// deleteCharacters goes through the roster, as a player's own deletion of a character does.
func (s *Service) deleteCharacters(ctx context.Context, d store.Deletion) error {
	if err := everywhere(ctx, s, logOutCall, s.logOutHere, d.Account.ID); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for _, c := range d.Characters {
		if err := s.deleteCharacter(ctx, c.ID); err != nil {
			return fmt.Errorf("character %d %w", c.ID, err)
		}
	}
	return nil
}

// ending takes the roster's answer to a deletion.
type ending chan proto.Reason

func (ending) Send([]byte) {}

func (e ending) End(reason proto.Reason) {
	select {
	case e <- reason:
	default:
	}
}

// deleteCharacter asks again until the character has left the world and its node.
func (s *Service) deleteCharacter(ctx context.Context, id world.CharacterID) error {
	for {
		answer, reason := make(ending, 1), proto.Reason_BUSY
		s.config.Node.Send(roster.Delete{Character: id, Asker: answer})
		select {
		case <-ctx.Done():
		case reason = <-answer:
		}
		if reason == proto.Reason_NONE || reason == proto.Reason_NO_SUCH_CHARACTER {
			return nil
		}
		if inTime := pause(ctx, lookPause); !inTime {
			return fmt.Errorf("cannot be deleted now: %s", reason.Label())
		}
	}
}

// forgetting asks those of some characters that are online to forget the names of others.
type forgetting struct{ Holders, Names []string }

// forget searches other characters again after each search that found any, because one may have been saved, or have
// passed an item on, before its zone was told.
func (s *Service) forget(ctx context.Context, names *store.Names) error {
	for range maxSearches {
		pause(ctx, savePause)
		holders, err := s.ForgetInCharacters(ctx, names)
		for some := range slices.Chunk(holders, holdersAtOnce) {
			err = errors.Join(err, everywhere(ctx, s, forgetCall, s.forgetHere, forgetting{some, names.Characters()}))
		}
		if err != nil {
			return err
		}
		if len(holders) == 0 {
			break
		}
	}
	return s.Forget(ctx, names)
}

func (s *Service) forgetHere(_ context.Context, in forgetting) (any, error) {
	forget := zoneio.Operation{Verb: zoneio.Forget, Text: strings.Join(in.Names, " ")}
	for _, holder := range in.Holders {
		s.config.Node.Send(roster.Request{Name: holder, Operation: forget})
	}
	return nil, nil
}
