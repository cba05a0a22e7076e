// Package admin is the operator's side of a realm: a JSON API, metrics, profiles,
// health checks and the dashboard. All but the last two need the admin token, or a dashboard's session.
package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/pprof"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/admin/stafflog"
	"github.com/tickhold/tickhold/net/cluster"
	"github.com/tickhold/tickhold/net/internal/gateway"
	"github.com/tickhold/tickhold/net/web"
	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
)

const (
	maxBody = 4 << 10
	// patience is how long a request waits for the realm.
	patience = 5 * time.Second
)

// Config is what the API is made from.
type Config struct {
	// Token is what a request must carry as its bearer token.
	Token string
	// World returns the one that runs now.
	World    func() *content.World
	TickRate clock.Rate
	Node     *node.Node
	// Self is this node, on PostgreSQL. With a Bus, each request covers the realm's other nodes too.
	Self     store.Member
	Bus      *cluster.Bus
	Gateway  *gateway.Gateway
	Store    *store.DB
	StaffLog *stafflog.Log
	Settings Settings
	Metrics  prometheus.Gatherer
	// MaxConnections is how many the gateway can take.
	MaxConnections int
	// CPU returns the processor time that the server has used.
	CPU func() time.Duration
	Log *zap.Logger
}

// Error is a refusal: an HTTP status, and the cause in words.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
}

func (e *Error) Error() string { return e.Message }

func refuse(status int, format string, args ...any) error {
	return &Error{status, fmt.Sprintf(format, args...)}
}

func refusalOf(err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok || err == nil {
		return refusal
	}
	return &Error{http.StatusServiceUnavailable, "the realm did not answer: " + err.Error()}
}

type api struct {
	Config
	routes   *http.ServeMux
	errands  errands
	past     history
	totals   totals
	draining atomic.Bool
	amending sync.Mutex
}

// Handler returns the API. Until ctx ends it keeps the history for the dashboard, and obeys
// the commands that the staff give in chat.
func Handler(ctx context.Context, config Config) http.Handler {
	a := &api{Config: config, routes: http.NewServeMux()}
	a.errands = a.newErrands()
	go a.record(ctx)
	route(a, "GET /api/status", a.status)
	route(a, "GET /api/history", a.history)
	route(a, "GET /api/world", a.atlas)
	route(a, "GET /api/flows", a.flows)
	route(a, "GET /api/maps/{map}", a.grid)
	route(a, "GET /api/maps/{map}/shards/{shard}", a.look)
	route(a, "GET /api/residents", a.residents)
	route(a, "PUT /api/residents", a.setResidents)
	route(a, "GET /api/who", a.who)
	route(a, "GET /api/characters/{name}", a.find)
	route(a, "POST /api/characters/{name}/teleport", a.teleport)
	route(a, "POST /api/characters/{name}/kill", a.kill)
	route(a, "POST /api/characters/{name}/kill-target", a.killTarget)
	route(a, "POST /api/characters/{name}/revive", a.revive)
	route(a, "POST /api/characters/{name}/kick", a.kick)
	route(a, "POST /api/characters/{name}/ban", a.ban)
	route(a, "POST /api/characters/{name}/unban", a.unban)
	route(a, "POST /api/characters/{name}/mute", a.mute)
	route(a, "POST /api/characters/{name}/unmute", a.unmute)
	route(a, "POST /api/characters/{name}/summon", a.summon)
	route(a, "POST /api/characters/{name}/give", a.give)
	route(a, "POST /api/characters/{name}/spawn", a.spawn)
	route(a, "POST /api/accounts", a.createAccount)
	route(a, "POST /api/accounts/{account}/password", a.resetPassword)
	route(a, "POST /api/accounts/{account}/role", a.grantRole)
	route(a, "GET /api/log", a.deeds)
	route(a, "POST /api/announce", a.announce)
	route(a, "POST /api/maps/{map}/drain", a.drain)
	route(a, "POST /api/drain", a.drainNode)
	route(a, "POST /api/undrain", a.undrainNode)
	route(a, "GET /api/maps/{map}/shards", a.size)
	route(a, "PUT /api/maps/{map}/shards", a.resize)
	route(a, "POST /api/reload", a.reload)
	a.routes.Handle("GET /metrics", promhttp.HandlerFor(config.Metrics, promhttp.HandlerOpts{}))
	a.routes.HandleFunc("GET /debug/pprof/", pprof.Index)
	a.routes.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	a.routes.HandleFunc("GET /debug/pprof/trace", pprof.Trace)

	go a.listen(ctx)

	open := http.NewServeMux()
	open.HandleFunc("GET /healthz", a.probe(livenessProblems))
	open.HandleFunc("GET /readyz", a.probe(a.readinessProblems))
	open.HandleFunc("POST /api/session", a.openSession)
	open.HandleFunc("/", a.guard)
	web.AddDashboard(open)
	return web.Guard(http.NewCrossOriginProtection().Handler(open))
}

// nothing is the body of a request, or an answer, that has none.
type nothing struct{}

// route serves a pattern with a function of the request and its decoded body.
func route[In, Out any](a *api, pattern string, do func(*http.Request, In) (Out, error)) {
	a.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), patience)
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
		if gaps, ok := errors.AsType[incomplete](err); ok {
			w.Header().Set(warningHeader, gaps.Error())
			a.note(r, in, fmt.Errorf("ok, but %w", gaps))
			respond(w, out, nil)
			return
		}
		a.note(r, in, err)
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
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(patience)) // as in route
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		refusal := refusalOf(err)
		w.WriteHeader(refusal.Status)
		body = refusal
	}
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}
