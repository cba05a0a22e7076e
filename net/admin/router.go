package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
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
	mux       *http.ServeMux
	endpoints []endpoint
	started   time.Time
}

func newRouter(config *Config) *router {
	a := &router{Config: config, mux: http.NewServeMux(), started: time.Now()}
	route(a, "GET /api/log", a.readStaffLog)
	return a
}

// nothing is the body of a request, or an answer, that has none.
type nothing struct{}

// route serves a pattern with a function of the request and its decoded body. With an Idempotency-Key, that is called
// once at most. What has value needs [submitRoute] instead.
func route[In, Out any](a *router, pattern string, do func(*http.Request, In) (Out, error)) {
	serve[In, Out](a, pattern, func(r *http.Request, in In) response {
		if !hasKey(r) {
			return responseOf(do(r, in))
		}
		k, err := keyOf[Out](a, r, in)
		if err != nil {
			return responseOf(nil, err)
		}
		answer := k.runOnce(r.Context(), func() response {
			first := responseOf(do(r, in))
			first.Path = r.URL.Path
			return first
		})
		r.URL.Path = cmp.Or(answer.Path, r.URL.Path)
		return answer
	})
}

// serve checks, logs and answers the requests of a pattern. A success has an Out.
func serve[In, Out any](a *router, pattern string, handle func(*http.Request, In) response) {
	a.endpoints = append(a.endpoints, endpoint{pattern, reflect.TypeFor[In](), reflect.TypeFor[Out]()})
	a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		ctx := r.Context()
		if hasKey(r) {
			ctx = context.WithoutCancel(ctx) // a caller that has gone will ask again for the answer
		}
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		// The server's limit is for sending the answer. A reload takes as long as its world needs.
		_ = http.NewResponseController(w).SetWriteDeadline(time.Time{}) // a command from chat has none
		var (
			in     In
			answer response
		)
		err := cmp.Or(a.checkRecordable(r), decode(http.MaxBytesReader(w, r.Body, maxBody), &in), callerOf(r).permit(r))
		if err == nil {
			answer = handle(r.WithContext(ctx), in)
		} else {
			answer = responseOf(nil, err)
		}
		a.logRequest(r, in, answer.outcome)
		answer.write(w)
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

// callerKey is the key of the caller in a request's context.
type callerKey struct{}

// caller is who made a request.
type caller struct {
	actor, via string
	// character is the one that it plays, if it came via chat.
	character string
	// refusal, if set, is why it may not.
	refusal error
	// name is that of its credential, and is empty for chat. A named token has scopes, and any other credential none.
	name, credential string
	scopes           []string
}

func callerOf(r *http.Request) caller {
	if c, ok := r.Context().Value(callerKey{}).(caller); ok {
		return c
	}
	return caller{actor: r.RemoteAddr, via: "api", name: adminCaller}
}

// isRoutine reports whether a request is allowed, and is one that tools and the dashboard make every second.
func isRoutine(r *http.Request) bool {
	return r.Method == http.MethodGet && r.PathValue("name")+r.PathValue("account") == "" &&
		r.URL.Path != "/api/who" && callerOf(r).permit(r) == nil
}

// checkRecordable refuses a request for which the staff's log has no room.
func (a *router) checkRecordable(r *http.Request) error {
	if !isRoutine(r) && a.StaffLog.Full() {
		return errStaffLogFull
	}
	return nil
}

// logRequest writes a request and its outcome to the server's log, and to the staff's.
func (a *router) logRequest(r *http.Request, body any, outcome error) {
	if secret, ok := body.(holdsSecrets); ok {
		body = secret.withoutSecrets()
	}
	who, level := callerOf(r), zap.InfoLevel
	entry := store.StaffAction{
		At: world.Time(time.Now().UnixMilli()), Actor: who.actor, Via: who.via, Request: r.Method + " " + r.URL.Path,
		Outcome: "ok",
	}
	if isRoutine(r) {
		level = zap.DebugLevel
	}
	log := a.Log
	if who.via == viaToken {
		log = log.With(zap.String("address", r.RemoteAddr))
	}
	log.Log(level, "command", zap.String("request", entry.Request), zap.Any("body", body),
		zap.String("from", who.actor), zap.String("via", who.via), zap.Error(outcome))
	if isRoutine(r) || errors.Is(outcome, errStaffLogFull) {
		return
	}
	if text, _ := json.Marshal(body); string(text) != "{}" && string(text) != "null" { // it has just been decoded from JSON
		entry.Body = string(text)
	}
	if outcome != nil {
		entry.Outcome = outcome.Error()
	}
	a.StaffLog.Add(entry)
}
