package admin

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

const (
	// maxDeeds is the most of the staff's log that one request reads.
	maxDeeds = 10_000
	// recordPatience is how long a database that hangs may hold up an answer.
	recordPatience = 4 * time.Second
)

// caller is who made a request. One from chat has it in its context, under its zero value.
type caller struct {
	actor, via string
	// refusal, if set, is why it may not.
	refusal error
}

func callerOf(r *http.Request) caller {
	if c, ok := r.Context().Value(caller{}).(caller); ok {
		return c
	}
	return caller{actor: r.RemoteAddr, via: "api"}
}

// polled reports whether tools and the dashboard make a request every second.
func polled(r *http.Request) bool {
	return r.Method == http.MethodGet && r.PathValue("name") == "" && r.URL.Path != "/api/who"
}

// note writes a request and its outcome to the server's log, and to the staff's.
func (a *api) note(r *http.Request, body any, outcome error) {
	if secret, ok := body.(interface{ withoutSecrets() any }); ok {
		body = secret.withoutSecrets()
	}
	who, level := callerOf(r), zap.InfoLevel
	deed := store.Deed{At: world.Time(time.Now().UnixMilli()), Actor: who.actor, Via: who.via, Request: r.Method + " " + r.URL.Path, Outcome: "ok"}
	if polled(r) {
		level = zap.DebugLevel
	}
	a.Log.Log(level, "command", zap.String("request", deed.Request), zap.Any("body", body), zap.String("from", who.actor), zap.String("via", who.via), zap.Error(outcome))
	if polled(r) {
		return
	}
	if text, _ := json.Marshal(body); string(text) != "{}" { // it has just been decoded from JSON
		deed.Body = string(text)
	}
	if outcome != nil {
		deed.Outcome = outcome.Error()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), recordPatience)
	defer cancel()
	if err := a.Store.Record(ctx, deed); err != nil {
		a.Log.Error("cannot add that command to the table staff_log", zap.Error(err))
	}
}

func (a *api) deeds(r *http.Request, _ nothing) ([]store.Deed, error) {
	count, text := 50, r.URL.Query().Get("count")
	if text != "" {
		count, _ = strconv.Atoi(text)
	}
	if count < 1 || count > maxDeeds {
		return nil, refuse(http.StatusBadRequest, "the count must be from 1 to %d, not %q", maxDeeds, text)
	}
	return a.Store.Deeds(r.Context(), count)
}
