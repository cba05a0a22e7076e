package admin

import (
	"context"
	"fmt"
	"net/http"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// notify shows a line to a character, if it is online on any node.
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

// tellSubject tells the character of a request what has been done to it, unless it asked for that itself.
func (a *characterAPI) tellSubject(r *http.Request, format string, args ...any) {
	if name := r.PathValue("name"); saved.NameKey(name) != saved.NameKey(callerOf(r).character) {
		a.notify(r.Context(), name, fmt.Sprintf(format, args...))
	}
}

// tellAccount tells every character of an account.
func (a *characterAPI) tellAccount(ctx context.Context, account int64, text string) {
	characters, _ := a.Store.Accounts.Characters(ctx, account) // What it tells of is saved all the same.
	for _, c := range characters {
		a.notify(ctx, c.Name, text)
	}
}

// tellOwner is tellAccount for the account of a request's character.
func (a *characterAPI) tellOwner(r *http.Request, text string) {
	if account, err := a.Store.Accounts.AccountOf(r.Context(), r.PathValue("name")); err == nil {
		a.tellAccount(r.Context(), account.ID, text)
	}
}

// itemName returns what players know a kind of item as.
func itemName(w *content.World, kind string) string {
	if item := w.Item(kind); item != nil {
		return item.Name
	}
	return kind
}
