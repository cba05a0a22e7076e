package admin

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/admin/stafflog"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

// maxDeeds is the most of the staff's log that one request reads.
const maxDeeds = 10_000

var errStaffLogFull = refuse(http.StatusServiceUnavailable,
	"nothing was done, as %d commands wait to be written to staff_log; try again when the database works",
	stafflog.MaxPending)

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

// checkRecordable refuses a request for which the staff's log has no room.
func (a *api) checkRecordable(r *http.Request) error {
	if !polled(r) && a.StaffLog.Full() {
		return errStaffLogFull
	}
	return nil
}

// note writes a request and its outcome to the server's log, and to the staff's.
func (a *api) note(r *http.Request, body any, outcome error) {
	if secret, ok := body.(interface{ withoutSecrets() any }); ok {
		body = secret.withoutSecrets()
	}
	who, level := callerOf(r), zap.InfoLevel
	deed := store.StaffAction{At: world.Time(time.Now().UnixMilli()), Actor: who.actor, Via: who.via, Request: r.Method + " " + r.URL.Path, Outcome: "ok"}
	if polled(r) {
		level = zap.DebugLevel
	}
	a.Log.Log(level, "command", zap.String("request", deed.Request), zap.Any("body", body), zap.String("from", who.actor), zap.String("via", who.via), zap.Error(outcome))
	if polled(r) || errors.Is(outcome, errStaffLogFull) {
		return
	}
	if text, _ := json.Marshal(body); string(text) != "{}" { // it has just been decoded from JSON
		deed.Body = string(text)
	}
	if outcome != nil {
		deed.Outcome = outcome.Error()
	}
	a.StaffLog.Add(deed)
}

func (a *api) deeds(r *http.Request, _ nothing) ([]store.StaffAction, error) {
	count, text := 50, r.URL.Query().Get("count")
	if text != "" {
		count, _ = strconv.Atoi(text)
	}
	if count < 1 || count > maxDeeds {
		return nil, refuse(http.StatusBadRequest, "the count must be from 1 to %d, not %q", maxDeeds, text)
	}
	return a.StaffLog.Latest(r.Context(), count)
}
