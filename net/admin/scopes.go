package admin

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/suggest"
)

// Each route belongs to one scope. A token may also have "game:NAME", for one of a game's routes.
const (
	scopeRead       = "read"
	scopeGive       = "give"
	scopeCharacters = "characters"
	scopeModerate   = "moderate"
	scopeAccounts   = "accounts"
	scopeOperate    = "operate"
	scopeMetrics    = "metrics"
	scopeGame       = "game"

	// No token can be given these. A route with noScope needs the admin token, and one with anyScope takes any token.
	noScope, anyScope = "", "any"
)

// Scopes lists those that a token can be given.
func Scopes() []string {
	return []string{
		scopeRead, scopeGive, scopeCharacters, scopeModerate, scopeAccounts, scopeOperate, scopeMetrics, scopeGame,
	}
}

// checkedScopes returns scopes in order, and as a request is compared with them.
func checkedScopes(given []string) (scopes []string, err error) {
	all := strings.Join(Scopes(), ", ") + " and game:ROUTE"
	if len(given) == 0 {
		return nil, refuse(http.StatusBadRequest, "a token needs one or more of the scopes %s", all)
	}
	for _, scope := range given {
		if route, ok := strings.CutPrefix(scope, scopeGame+":"); ok && content.Key(route) != "" {
			scope = scopeGame + ":" + content.Key(route)
		} else if !slices.Contains(Scopes(), scope) {
			return nil, refuse(http.StatusBadRequest, "the scopes are %s, and there is no %q%s",
				all, scope, suggest.Hint(scope, Scopes()))
		}
		scopes = append(scopes, scope)
	}
	slices.Sort(scopes)
	return slices.Compact(scopes), nil
}

// permit returns why the caller may not make a request that has been routed, or nil.
func (c caller) permit(r *http.Request) error {
	if c.via != viaToken {
		return c.refusal
	}
	return c.permitPattern(r.Pattern, r.PathValue("route"))
}

// permitPattern refuses a named token any pattern that has no description.
func (c caller) permitPattern(pattern, gameRoute string) error {
	needed := descriptions[pattern].scope
	if needed == noScope {
		return refuse(http.StatusForbidden, "this needs the admin token, and not the token %q", c.name)
	} else if needed == anyScope || slices.Contains(c.scopes, needed) {
		return nil
	}
	if needed == scopeGame {
		needed += ":" + content.Key(gameRoute)
	}
	if slices.Contains(c.scopes, needed) {
		return nil
	}
	return refuse(http.StatusForbidden, "this needs the scope %s, and the token %q has only %s",
		needed, c.name, strings.Join(c.scopes, ", "))
}
