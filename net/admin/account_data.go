package admin

import (
	"fmt"
	"net/http"

	"github.com/tickhold/tickhold/shard/store"
)

// Deleted answers a request to delete an account.
type Deleted struct {
	// Alias is what takes the place of its names in the logs.
	Alias string `json:"alias"`
	// Done is false if the deletion goes on after the answer. Nobody can log in to the account either way.
	Done bool `json:"done"`
}

func (d Deleted) String() string {
	if !d.Done {
		return fmt.Sprintf("The account is locked, and its deletion goes on. The logs will call it %s.", d.Alias)
	}
	return fmt.Sprintf("The account is deleted. The logs call it %s.", d.Alias)
}

func addAccountDataAPI(routes *router, a *accountAPI) {
	route(routes, "GET /api/accounts/{account}/export", a.export)
	route(routes, "POST /api/accounts/{account}/log-out", a.logOut)
	route(routes, "POST /api/accounts/{account}/delete", a.delete)
}

func (a *accountAPI) export(r *http.Request, _ nothing) (store.Export, error) {
	account, err := a.account(r)
	if err != nil {
		return store.Export{}, err
	}
	return a.Accounts.Export(r.Context(), account.ID)
}

func (a *accountAPI) logOut(r *http.Request, _ nothing) (Account, error) {
	account, err := a.account(r)
	if err != nil {
		return Account{}, err
	}
	if _, err := a.Accounts.LogOut(r.Context(), account.ID); err != nil {
		return Account{}, err
	}
	a.Accounts.Publish(r.Context(), account.ID)
	return Account{Name: account.Name, Role: roleOf(account)}, nil
}

func (a *accountAPI) delete(r *http.Request, _ nothing) (Deleted, error) {
	account, err := a.account(r)
	if err != nil {
		return Deleted{}, err
	}
	if _, err := a.Accounts.BeginDeletion(r.Context(), account.ID); err != nil {
		return Deleted{}, err
	}
	alias := store.Alias(account.ID)
	// The request is logged after it is done, and must not put the name back.
	r.URL.Path, r.URL.RawPath = "/api/accounts/"+alias+"/delete", ""
	return Deleted{alias, a.Accounts.AwaitDeletion(r.Context(), account.ID)}, nil
}
