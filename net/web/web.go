// Package web is a realm's public page.
package web

import (
	"context"
	"fmt"
	"net/http"

	"github.com/tickhold/tickhold/shard/node"
)

// Config is what the page is made from.
type Config struct {
	// World is the world's name, and Listen is where its clients connect.
	World, Listen string
	Realm         Realm
}

// Realm is the running realm, as package node provides it.
type Realm interface {
	Status(context.Context) (node.Status, error)
}

// Handler returns the page, which says in plain text how many are playing.
func Handler(config Config) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		status, err := config.Realm.Status(r.Context())
		if err != nil {
			http.Error(w, "The realm is not running.", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		fmt.Fprintf(w, "%s\n\nOnline: %d\nShards: %d\nGame:   %s\n", config.World, status.Online, len(status.Shards), config.Listen)
	})
	return routes
}
