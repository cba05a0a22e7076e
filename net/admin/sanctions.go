package admin

import (
	"net/http"
	"time"

	"github.com/tickhold/tickhold/shard/store"
)

// Ban is the body of a request to ban or to mute. With no duration in For, it has no end.
type Ban struct {
	For    string `json:"for,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Banned answers a request to ban or mute, or to undo either.
type Banned struct {
	Account string `json:"account"`
}

// end checks a request, and returns when what it asks for ends, in Unix seconds.
func (in Ban) end(thing string) (int64, error) {
	if err := checkText("the reason", in.Reason); err != nil && in.Reason != "" {
		return 0, err
	}
	if in.For == "" {
		return store.Permanent, nil
	}
	d, err := time.ParseDuration(in.For)
	if err != nil || d <= 0 {
		return 0, refuse(http.StatusBadRequest, `a %s's length must be a duration above 0, such as "72h", not %q`,
			thing, in.For)
	}
	return time.Now().Add(d).Unix() + 1, nil
}

func (a *accountAPI) sanction(r *http.Request, save func(character string) (store.Account, error)) (Banned, error) {
	account, err := a.update(r.Context(), func() (store.Account, error) { return save(r.PathValue("name")) })
	return Banned{account.Name}, orNoSuchCharacter(r, err)
}

func (a *accountAPI) ban(r *http.Request, in Ban) (Banned, error) {
	until, err := in.end("ban")
	if err != nil {
		return Banned{}, err
	}
	return a.sanction(r, func(name string) (store.Account, error) {
		return a.Store.Accounts.Ban(r.Context(), name, until, in.Reason)
	})
}

func (a *accountAPI) unban(r *http.Request, _ nothing) (Banned, error) {
	return a.sanction(r, func(name string) (store.Account, error) {
		return a.Store.Accounts.Ban(r.Context(), name, 0, "")
	})
}

func (a *accountAPI) mute(r *http.Request, in Ban) (Banned, error) {
	until, err := in.end("mute")
	if err != nil {
		return Banned{}, err
	}
	muted, err := a.sanction(r, func(name string) (store.Account, error) {
		return a.Store.Accounts.Mute(r.Context(), name, until)
	})
	if err == nil && in.Reason != "" {
		a.characters.notify(r.Context(), r.PathValue("name"), "You have been muted: "+in.Reason)
	}
	return muted, err
}

func (a *accountAPI) unmute(r *http.Request, _ nothing) (Banned, error) {
	return a.sanction(r, func(name string) (store.Account, error) {
		return a.Store.Accounts.Mute(r.Context(), name, 0)
	})
}
