package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
)

// AccountService is what a player's requests about its account need, as package accounts provides it.
type AccountService interface {
	AccountOfSubject(ctx context.Context, issuer, subject string) (store.Account, error)
	ChangeLogin(ctx context.Context, was, next store.Account) (store.Account, error)
	LogOut(ctx context.Context, account int64) (store.Account, error)
	BeginOwnDeletion(ctx context.Context, was store.Account) (store.Account, error)
	Export(ctx context.Context, account int64) (store.Export, error)
	// Publish and AwaitDeletion wait for other nodes, for a few seconds at most.
	Publish(ctx context.Context, account int64)
	AwaitDeletion(ctx context.Context, account int64) (done bool)
}

// changesAccount reports whether a task logs the account's other clients out.
func (t task) changesAccount() bool { return t >= changePassword && t <= deleteAccount }

// change saves what a request asks for.
func (a *accounts) change(ctx context.Context, r request) (store.Account, error) {
	was, service := r.account, a.config.Accounts
	switch {
	case was.Bot:
		return was, refusal(proto.Reason_FORBIDDEN, "only an operator can change the account of a bot")
	case r.task == changePassword && !hasPassword(was):
		return was, refusal(proto.Reason_FORBIDDEN, "the account has no password")
	case (r.task == registerGuest || r.task == linkGuest) && !isGuest(was):
		return was, refusal(proto.Reason_FORBIDDEN, "the account is not a guest's")
	case r.guesses() && hasPassword(was) && !passwordMatches(r.password, was.PasswordHash):
		return was, refusal(proto.Reason_BAD_CREDENTIALS, "the password is wrong")
	case r.task == logOutEverywhere:
		return service.LogOut(ctx, was.ID)
	case r.task == deleteAccount:
		return a.beginDeletion(ctx, was)
	}
	next, err := a.nextLogin(ctx, r)
	if err != nil {
		return was, err
	}
	return service.ChangeLogin(ctx, was, next)
}

// beginDeletion reads the account again, as it may have been muted while the request waited.
func (a *accounts) beginDeletion(ctx context.Context, was store.Account) (store.Account, error) {
	now, err := a.config.Store.Account(ctx, was.Name, was.Bot)
	switch {
	case err != nil:
		return was, err
	case now.Subject != "" && now.MutedUntil > time.Now().Unix(): // its next JWT would make an account with no mute
		return was, refusal(proto.Reason_FORBIDDEN, "the account is muted; ask the staff to delete it, or wait")
	}
	return a.config.Accounts.BeginOwnDeletion(ctx, was)
}

// nextLogin returns the account of a request, with the way to log in that it asks for.
func (a *accounts) nextLogin(ctx context.Context, r request) (next store.Account, err error) {
	next = r.account
	switch r.task {
	case linkGuest:
		identity, err := a.verifyJWT(ctx, r.password)
		if err != nil {
			return next, err
		}
		next.Issuer, next.Subject, next.PasswordHash = identity.Issuer, identity.Subject, noPassword()
		return next, a.allowLogin(r, store.Account{}, identity.Claims)
	case registerGuest:
		if next.Name, err = a.allowedAccountName(r.name, r.account); err != nil {
			return next, err
		}
		if err := a.allowLogin(r, store.Account{Name: next.Name}, nil); err != nil {
			return next, err
		}
	}
	if err := checkPassword(r.newPassword); err != nil {
		return next, err
	}
	next.PasswordHash = a.config.Passwords.hash(r.newPassword)
	return next, nil
}

// publish has every node follow the change that a reply has saved, and returns the reply for the client.
func (a *accounts) publish(ctx context.Context, r request, answer reply) reply {
	switch {
	case !r.task.changesAccount() || answer.refusal != proto.Reason_NONE:
	case r.task == deleteAccount:
		answer.deleted = a.config.Accounts.AwaitDeletion(ctx, answer.account.ID)
	default:
		a.config.Accounts.Publish(ctx, answer.account.ID)
	}
	return answer
}

func (a *accounts) export(ctx context.Context, account store.Account) ([]byte, error) {
	export, err := a.config.Accounts.Export(ctx, account.ID)
	text, failure := json.Marshal(export)
	return text, errors.Join(err, failure)
}
