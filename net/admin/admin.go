// Package admin is the operator's JSON API. Every request needs the token.
package admin

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"net/http"

	"github.com/tickhold/tickhold/shard/roster"
)

// Config is what the API is made from.
type Config struct {
	// Token is what a request must carry as its bearer token.
	Token string
	Realm Realm
}

// Realm is the running realm, as package node provides it.
type Realm interface {
	Status(context.Context) (roster.Status, error)
}

// Handler returns the API.
func Handler(config Config) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/status", func(w http.ResponseWriter, r *http.Request) {
		if status, err := config.Realm.Status(r.Context()); err != nil {
			fail(w, http.StatusServiceUnavailable, err.Error())
		} else {
			respond(w, http.StatusOK, status)
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+config.Token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, http.StatusUnauthorized, `send admin_token from run.json, as "Authorization: Bearer TOKEN"`)
			return
		}
		routes.ServeHTTP(w, r)
	})
}

func fail(w http.ResponseWriter, status int, message string) {
	respond(w, status, map[string]string{"error": message})
}

func respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}
