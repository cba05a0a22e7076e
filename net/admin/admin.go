// Package admin is the operator's side of a realm: a JSON API, metrics, profiles,
// health checks and the dashboard. All but the last two need a token, or a dashboard's session.
package admin

import (
	"context"
	"fmt"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/accounts"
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
	// requestTimeout is how long a request waits for the realm.
	requestTimeout = 5 * time.Second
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
	Accounts *accounts.Service
	Store    *store.DB
	StaffLog *stafflog.Log
	Settings Settings
	// Keys is how long an Idempotency-Key is kept, and how many one caller may have.
	Keys    store.Retention
	Metrics prometheus.Gatherer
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

// Handler returns the API. Until ctx ends it keeps the history for the dashboard, and runs
// the commands that the staff give in chat.
func Handler(ctx context.Context, config Config) http.Handler {
	routes, parts := addRoutes(&config)
	status, characters, dashboard := parts.status, parts.characters, parts.dashboard
	chat := &staffChat{Config: &config, routes: routes.mux, characters: characters}
	go chat.listen(ctx)
	go dashboard.record(ctx)

	auth := &authenticator{Config: &config, routes: routes.mux}
	open := http.NewServeMux()
	open.HandleFunc("GET /healthz", status.probe(livenessProblems))
	open.HandleFunc("GET /readyz", status.probe(status.readinessProblems))
	open.HandleFunc("POST /api/session", auth.openSession)
	open.HandleFunc("/", auth.guard)
	web.AddDashboard(open)
	return web.Guard(http.NewCrossOriginProtection().Handler(open))
}

// sharedParts is the parts of the API that do more than serve its routes.
type sharedParts struct {
	status     *statusAPI
	characters *characterAPI
	dashboard  *dashboardAPI
}

// addRoutes returns all that needs a credential.
func addRoutes(config *Config) (*router, sharedParts) {
	routes := newRouter(config)
	status := newStatusAPI(config, routes)
	characters := newCharacterAPI(config, routes)
	addAccountAPI(config, routes, characters)
	addRealmAPI(config, routes)
	addDrainAPI(config, routes, status)
	addScriptErrorAPI(config, routes)
	addLeaderboardAPI(config, routes)
	addTokenAPI(config, routes)
	addGameAPI(config, routes, characters)
	route(routes, "GET /api/openapi.json", routes.openAPI)
	dashboard := newDashboardAPI(config, routes, status)
	routes.mux.Handle(metricsPattern, promhttp.HandlerFor(config.Metrics, promhttp.HandlerOpts{}))
	routes.mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	routes.mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	routes.mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return routes, sharedParts{status, characters, dashboard}
}

func (c *Config) mapNamed(name string) (*content.Map, error) {
	if m := c.World().Map(name); m != nil {
		return m, nil
	}
	return nil, refuse(http.StatusNotFound, "the world has no map %q%s", name, c.World().SuggestMap(name))
}
