package admin

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
)

func TestASessionEndsWithItsLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		routes := newRouter(&Config{Token: "the admin token", Log: zap.NewNop()})
		a := &authenticator{Config: routes.Config, routes: routes.mux}
		route(routes, "GET /api/status", func(*http.Request, nothing) (nothing, error) { return nothing{}, nil })
		exchange := func(ticket string) string {
			w, body := httptest.NewRecorder(), strings.NewReader(`{"ticket": "`+ticket+`"}`)
			a.openSession(w, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/api/session", body))
			var answer session
			if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil {
				t.Fatal(err)
			}
			return answer.Token
		}
		works := func(credential string) bool {
			w := httptest.NewRecorder()
			r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/status", nil)
			r.Header.Set("Authorization", "Bearer "+credential)
			a.guard(w, r)
			return w.Code == http.StatusOK
		}
		ticketFor := func(token string, life time.Duration) string {
			return strings.TrimPrefix(Link("", token, life), "/#")
		}

		ticket := ticketFor(a.Token, DefaultLinkLife)
		first := exchange(ticket)
		time.Sleep(DefaultLinkLife - time.Second)
		last := exchange(ticket)
		if !works(first) || !works(last) || works(ticket) {
			t.Errorf("within the hour these work: %t, %t, and the ticket %t", works(first), works(last), works(ticket))
		}
		for what, ticket := range map[string]string{
			"a session":                   last,
			"the admin token":             a.Token,
			"a ticket of another token":   ticketFor("another token", time.Hour),
			"a ticket from a wrong clock": ticketFor(a.Token, 365*24*time.Hour),
		} {
			if exchange(ticket) != "" {
				t.Errorf("%s was exchanged for a session", what)
			}
		}
		time.Sleep(2 * time.Second)
		if works(first) || works(last) || exchange(ticket) != "" || !works(a.Token) {
			t.Error("after the hour, only the admin token should work")
		}
	})
}
