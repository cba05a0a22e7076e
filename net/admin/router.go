package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/admin/stafflog"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

var errStaffLogFull = refuse(http.StatusServiceUnavailable,
	"nothing was done, as %d commands wait to be written to staff_log; try again when the database works",
	stafflog.MaxPending)

// router serves the requests that have passed authentication, and logs each.
type router struct {
	*Config
	mux *http.ServeMux
}

func newRouter(config *Config) *router {
	a := &router{Config: config, mux: http.NewServeMux()}
	route(a, "GET /api/log", a.readStaffLog)
	return a
}

// nothing is the body of a request, or an answer, that has none.
type nothing struct{}

// route serves a pattern with a function of the request and its decoded body.
func route[In, Out any](a *router, pattern string, do func(*http.Request, In) (Out, error)) {
	a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		// The server's limit is for sending the answer. A reload takes as long as its world needs.
		_ = http.NewResponseController(w).SetWriteDeadline(time.Time{}) // a command from chat has none
		var (
			in  In
			out Out
		)
		err := cmp.Or(a.checkRecordable(r), decode(http.MaxBytesReader(w, r.Body, maxBody), &in), callerOf(r).refusal)
		if err == nil {
			out, err = do(r.WithContext(ctx), in)
		}
		if missing, ok := errors.AsType[incomplete](err); ok {
			w.Header().Set(warningHeader, missing.Error())
			a.logRequest(r, in, fmt.Errorf("ok, but %w", missing))
			respond(w, out, nil)
			return
		}
		a.logRequest(r, in, err)
		respond(w, out, err)
	})
}

func decode(body io.Reader, into any) error {
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		return refuse(http.StatusBadRequest, "cannot read the request's body: %v", err)
	}
	return nil
}

func respond(w http.ResponseWriter, body any, err error) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(requestTimeout)) // as in route
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		refusal, ok := errors.AsType[*Error](err)
		if !ok {
			refusal = &Error{http.StatusServiceUnavailable, "the realm did not answer: " + err.Error()}
		}
		w.WriteHeader(refusal.Status)
		body = refusal
	}
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}

// caller is who made a request. One from chat has it in its context, under its zero value.
type caller struct {
	actor, via string
	// character is the one that it plays, if it came via chat.
	character string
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
	return r.Method == http.MethodGet && r.PathValue("name")+r.PathValue("account") == "" && r.URL.Path != "/api/who"
}

// checkRecordable refuses a request for which the staff's log has no room.
func (a *router) checkRecordable(r *http.Request) error {
	if !polled(r) && a.StaffLog.Full() {
		return errStaffLogFull
	}
	return nil
}

// logRequest writes a request and its outcome to the server's log, and to the staff's.
func (a *router) logRequest(r *http.Request, body any, outcome error) {
	if secret, ok := body.(interface{ withoutSecrets() any }); ok {
		body = secret.withoutSecrets()
	}
	who, level := callerOf(r), zap.InfoLevel
	entry := store.StaffAction{
		At: world.Time(time.Now().UnixMilli()), Actor: who.actor, Via: who.via, Request: r.Method + " " + r.URL.Path,
		Outcome: "ok",
	}
	if polled(r) {
		level = zap.DebugLevel
	}
	a.Log.Log(level, "command", zap.String("request", entry.Request), zap.Any("body", body),
		zap.String("from", who.actor), zap.String("via", who.via), zap.Error(outcome))
	if polled(r) || errors.Is(outcome, errStaffLogFull) {
		return
	}
	if text, _ := json.Marshal(body); string(text) != "{}" { // it has just been decoded from JSON
		entry.Body = string(text)
	}
	if outcome != nil {
		entry.Outcome = outcome.Error()
	}
	a.StaffLog.Add(entry)
}
