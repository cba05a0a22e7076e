package config

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tickhold/tickhold/net/cluster"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// Database is the table [database].
type Database struct {
	URL string `toml:"url,omitempty" doc:"A PostgreSQL database, as postgres://USER:PASSWORD@HOST/NAME. If unset, the realm is kept in SQLite."`
}

// Cluster is the table [cluster], which matters only on PostgreSQL.
type Cluster struct {
	Name      string            `toml:"name" doc:"This node's unique name. If empty, the host's name is used."`
	Lease     time.Duration     `toml:"lease" range:"2s,5m" doc:"How long this node keeps playing without the database, and how long other nodes wait if it dies."`
	Address   string            `toml:"address" doc:"Where clients reach this node: HOST:PORT or tls://HOST:PORT. If empty, server.listen is used."`
	WebSocket string            `toml:"websocket" doc:"Where browsers reach this node, such as \"wss://one.example.com/ws\". If empty, server.http is used."`
	Pins      map[string]string `toml:"pins" doc:"Keeps all of a map's shards on one node while that node is up, as in town = \"one\"."`
}

// NATS is the table [nats].
type NATS struct {
	URL         string `toml:"url" doc:"The NATS server, or several separated by commas. If empty, the realm has only one node."`
	User        string `toml:"user" doc:"The user to log in as."`
	Password    string `toml:"password,omitempty" doc:"That user's password."`
	Token       string `toml:"token,omitempty" doc:"A token to log in with."`
	Credentials string `toml:"credentials" text:"path" doc:"A .creds file to log in with."`
	CA          string `toml:"ca" text:"path" doc:"A PEM file of the authorities to trust, in place of the system's. It turns TLS on, as a tls:// URL does."`
	Certificate string `toml:"certificate" text:"path" doc:"A PEM file with a client certificate for NATS."`
	Key         string `toml:"key" text:"path" doc:"A PEM file with that certificate's private key."`
}

// URLs lists the servers.
func (n NATS) URLs() []string {
	return strings.FieldsFunc(n.URL, func(r rune) bool { return r == ',' || r == ' ' })
}

func (n NATS) redacted() NATS {
	urls := n.URLs()
	for i := range urls {
		urls[i] = cluster.Redact(urls[i])
	}
	n.URL, n.Password, n.Token = strings.Join(urls, ","), "", ""
	return n
}

var nodeNameLetters = regexp.MustCompile(`^[\pL\pN._-]+$`) // with a count, it would take megabytes

func isNodeName(name string) bool {
	return nodeNameLetters.MatchString(name) && utf8.RuneCountInString(name) <= 64
}

// checkClusterKeys finds the mistakes that one key shows by itself.
func (s Settings) checkClusterKeys(fault func(path tomlfile.Path, format string, args ...any)) {
	const badName = "must be a node's name, of up to 64 letters, digits, dots, dashes and underscores, not %q"
	if err := postgres.CheckURL(s.Database.URL); s.Database.URL != "" && err != nil {
		fault(tomlfile.Path{"database", "url"}, "is wrong: %v", err)
	}
	for _, text := range s.NATS.URLs() {
		if err := cluster.CheckURL(text); err != nil {
			fault(tomlfile.Path{"nats", "url"}, "%v", err)
		}
	}
	c := s.Cluster
	if c.Name != "" && !isNodeName(c.Name) {
		fault(tomlfile.Path{"cluster", "name"}, badName, c.Name)
	}
	for _, area := range slices.Sorted(maps.Keys(c.Pins)) {
		if !isNodeName(c.Pins[area]) {
			fault(tomlfile.Path{"cluster", "pins", area}, badName, c.Pins[area])
		}
	}
	address := strings.TrimPrefix(c.Address, "tls://")
	if c.Address != "" && (!isAddress(address) || isWildcard(address) || strings.HasSuffix(address, ":0")) {
		fault(tomlfile.Path{"cluster", "address"},
			"must be HOST:PORT or tls://HOST:PORT, at which clients can reach this node, not %q", c.Address)
	}
	u, err := url.Parse(c.WebSocket)
	isSocketURL := err == nil && (u.Scheme == "ws" || u.Scheme == "wss")
	if c.WebSocket != "" && (!isSocketURL || u.Hostname() == "" || isWildcard(u.Host)) {
		fault(tomlfile.Path{"cluster", "websocket"},
			`must be a URL such as "wss://one.example.com/ws", not %q`, c.WebSocket)
	}
}

// checkCluster finds the mistakes between keys, which may come from different sources.
func (s Settings) checkCluster() (err error) {
	require := func(holds bool, format string, args ...any) {
		if !holds {
			err = errors.Join(err, fmt.Errorf(format, args...))
		}
	}
	n := s.NATS
	require((n.Certificate == "") == (n.Key == ""), "nats.certificate and nats.key must be set together")
	require(n.Password == "" || n.User != "", "nats.password needs nats.user")
	ways := slices.DeleteFunc([]string{n.User, n.Token, n.Credentials}, func(way string) bool { return way == "" })
	require(len(ways) <= 1, "only one of nats.user, nats.token and nats.credentials may be set")
	if len(n.URLs()) > 0 {
		const nowhere = "%s is %q, which does not tell clients where this node is; set %s, such as %q"
		require(s.Database.URL != "", "nats.url needs database.url, as nodes share a realm through PostgreSQL")
		require(s.Cluster.Address != "" || !isWildcard(s.Server.Listen), nowhere,
			"server.listen", s.Server.Listen, "cluster.address", "one.example.com:7777")
		require(s.Cluster.WebSocket != "" || !isWildcard(s.Server.HTTP), nowhere,
			"server.http", s.Server.HTTP, "cluster.websocket", "ws://one.example.com:7780/ws")
	}
	return err
}

func isWildcard(address string) bool {
	host, _, err := net.SplitHostPort(address)
	return err == nil && (host == "" || net.ParseIP(host).IsUnspecified())
}
