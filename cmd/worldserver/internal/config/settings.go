// Package config reads worldserver's settings: defaults, then files in order,
// then TICKHOLD_SECTION__KEY variables, then flags.
package config

import (
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"time"
)

// Settings is the schema of a config file. Package tomlfile explains the tags.
type Settings struct {
	Server     Server    `toml:"server"`
	TLS        TLS       `toml:"tls"`
	Proxy      Proxy     `toml:"proxy"`
	Database   Database  `toml:"database"`
	Cluster    Cluster   `toml:"cluster"`
	NATS       NATS      `toml:"nats"`
	Shards     Shards    `toml:"shards"`
	Death      Death     `toml:"death"`
	Social     Social    `toml:"social"`
	Dungeons   Dungeons  `toml:"dungeons"`
	BotMetrics Retention `toml:"bot_metrics"`
	Ledger     Retention `toml:"ledger"`
	StaffLog   Retention `toml:"staff_log"`
	Residents  Residents `toml:"residents"`
	Limits     Limits    `toml:"limits"`
	Quotas     Quotas    `toml:"quotas"`
	Passwords  Passwords `toml:"passwords"`
	JWT        JWT       `toml:"jwt"`
	Bots       Bots      `toml:"bots"`
	Log        Log       `toml:"log"`
	Recording  Recording `toml:"recording"`

	Idempotency  Idempotency  `toml:"idempotency"`
	HTTPRequests HTTPRequests `toml:"http_requests"`
}

// Server is the table [server].
type Server struct {
	World          string        `toml:"world" text:"path" doc:"The world's folder. If empty, the demo world runs."`
	Data           string        `toml:"data" text:"path" doc:"The folder for the database and run.json."`
	Listen         string        `toml:"listen" doc:"Where game clients connect. Port 0 picks a free port."`
	HTTP           string        `toml:"http" doc:"Where the game page is served."`
	Admin          string        `toml:"admin" doc:"Where the admin API and the dashboard are served."`
	AdminToken     string        `toml:"admin_token,omitempty" doc:"The admin API's bearer token. If unset, one is generated and kept in the data folder."`
	Guests         bool          `toml:"guests" doc:"Whether people may play without registering."`
	Origins        []string      `toml:"origins" doc:"Origins of other pages that may connect, such as \"https://example.com\", or \"*\" for any."`
	Loops          int           `toml:"loops" range:"0,256" doc:"The number of network event loops. 0 means one for every two cores."`
	ReadPause      time.Duration `toml:"read_pause" range:"0s,50ms" doc:"How long a busy event loop pauses after reading, so that it reads more at once."`
	UnsavedEntries int           `toml:"unsaved_entries" range:"1,10000000" doc:"Ledger entries that may wait for the database. Beyond that, items and gold cannot move."`
}

// TLS is the table [tls].
type TLS struct {
	Certificate string   `toml:"certificate" text:"path" doc:"A PEM file with the certificate and its chain. If empty, TLS is off."`
	Key         string   `toml:"key" text:"path" doc:"A PEM file with that certificate's private key."`
	Listeners   []string `toml:"listeners" oneof:"game,http,admin" doc:"Which listeners use TLS: game, http or admin."`
}

// Proxy is the table [proxy].
type Proxy struct {
	From      []string `toml:"from" doc:"Addresses or networks of proxies that are trusted to give their clients' addresses."`
	Listeners []string `toml:"listeners" oneof:"game,http,admin" doc:"The listeners on which those proxies must send a PROXY header: game, http or admin."`
}

// Networks parses a list of addresses or networks.
func Networks(list []string) (all []netip.Prefix, err error) {
	for _, text := range list {
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network = netip.PrefixFrom(address, address.BitLen())
		} else if err != nil {
			return nil, fmt.Errorf(`must hold addresses or networks, such as "10.0.0.0/8", not %q`, text)
		}
		all = append(all, network)
	}
	return all, nil
}

// Shards is the table [shards].
type Shards struct {
	TickRate       int                  `toml:"tick_rate" range:"10,1000" doc:"Steps of the game each second."`
	ViewRate       int                  `toml:"view_rate" range:"1,1000" doc:"Updates (views) sent to each client each second, and at most one for each step."`
	ViewWorkers    int                  `toml:"view_workers" range:"0,256" doc:"Cores that may build the views of one crowded shard. 0 means all cores."`
	ViewBytes      int                  `toml:"view_bytes" range:"1024,1073741824" doc:"Bytes a second that a client's views may spend on entities. Beyond that, distant ones are updated less often."`
	Count          int                  `toml:"count" range:"1,1000" doc:"Shards that each map always has."`
	Max            int                  `toml:"max" range:"1,1000" doc:"When all of a map's shards are full, more open, up to this many. It is never below count."`
	Capacity       int                  `toml:"capacity" range:"1,100000" doc:"Characters in each shard."`
	Linger         time.Duration        `toml:"linger" range:"0s,24h" doc:"How long a shard above count stays open while it is not needed."`
	FightGrace     time.Duration        `toml:"fight_grace" range:"0s,1h" doc:"How long a logout, or a shard that is closing, waits for a fight to end."`
	LinkGrace      time.Duration        `toml:"link_grace" range:"0s,1h" doc:"How long a disconnected character waits for its client to reconnect."`
	ChangeCooldown time.Duration        `toml:"change_cooldown" range:"0s,24h" doc:"The least time between two changes of shard that a player asks for."`
	SearchBudget   int                  `toml:"search_budget" range:"100,10000000" doc:"Cells that a shard's path searches may visit in one step."`
	Maps           map[string]MapShards `toml:"maps" doc:"[shards.maps.NAME] sets count, max or capacity for one map."`
}

// MapShards is a table [shards.maps.NAME]. A zero is a key that was left out.
type MapShards struct {
	Count    int `toml:"count,omitempty" range:"1,1000"`
	Max      int `toml:"max,omitempty" range:"1,1000"`
	Capacity int `toml:"capacity,omitempty" range:"1,100000"`
}

// Death is the table [death].
type Death struct {
	PreventCorpses bool          `toml:"prevent_corpses" doc:"Whether a bot that would die becomes a living ghost, which leaves no corpse."`
	FakeRun        time.Duration `toml:"fake_run" range:"0s,1h" doc:"How long a living ghost runs before it is revived."`
	CorpseExpiry   time.Duration `toml:"corpse_expiry" range:"0s,8760h" doc:"How long a corpse lasts."`
	SafeTracking   bool          `toml:"safe_tracking" doc:"Whether a corpse that is in use is kept beyond corpse_expiry."`
	PinTimeout     time.Duration `toml:"pin_timeout" range:"0s,24h" doc:"How long such a corpse may be kept beyond corpse_expiry."`
	Throttle       time.Duration `toml:"resurrection_throttle" range:"0s,1h" doc:"A shard revives at most one batch of bots in this time."`
	Batch          int           `toml:"resurrection_batch" range:"1,100000" doc:"The most bots in one such batch."`
	Patience       time.Duration `toml:"rescue_after" range:"1s,24h" doc:"How long a dead bot's revival may be overdue before the server rescues it."`
}

// Social is the table [social].
type Social struct {
	PartySize     int           `toml:"party_size" range:"2,40" doc:"Characters in a party."`
	GuildSize     int           `toml:"guild_size" range:"1,1000" doc:"Characters in a guild."`
	PartyExpiry   time.Duration `toml:"party_expiry" range:"1s,8760h" doc:"How long a party lasts with nobody online."`
	BroadcastRate int           `toml:"broadcast_rate" range:"1,1000" doc:"Lines a second that the realm's chat channel carries, and each map's channel."`
}

// Dungeons is the table [dungeons].
type Dungeons struct {
	Max    int           `toml:"max" range:"1,50000" doc:"Shards of private maps that may be open at once."`
	Linger time.Duration `toml:"linger" range:"1s,24h" doc:"How long an empty dungeon stays open."`
}

// Retention is the tables [bot_metrics], [ledger] and [staff_log].
type Retention struct {
	Age  time.Duration `toml:"retention" range:"1s,87600h" doc:"How long a row of this table is kept. Only the time in which the realm runs counts."`
	Rows int           `toml:"max_rows" range:"1,1000000000" doc:"How many rows are kept."`
}

// Residents is the table [residents].
type Residents struct {
	Count   int           `toml:"count" range:"0,100000" doc:"Bots that live in the server."`
	Workers int           `toml:"workers" range:"0,256" doc:"Goroutines that run the residents. 0 means one for every two cores."`
	Script  string        `toml:"script" doc:"A Lua bot script that all residents run. If empty, they play and do quests."`
	Mishaps time.Duration `toml:"mishaps" range:"0s,8760h" doc:"For tests: the mean time until each resident dies by itself. 0s means never."`
}

// Limits is the table [limits].
type Limits struct {
	Connections  int           `toml:"connections" range:"1,1000000" doc:"Clients at once."`
	FrameIn      int           `toml:"frame_in" range:"2048,1048576" doc:"Bytes in one message from a client."`
	Unsent       int           `toml:"unsent" range:"32768,1073741824" doc:"Bytes that may wait for a client before it is dropped as slow."`
	Rate         int           `toml:"rate" range:"1,1000000" doc:"Messages a second from a client before it is dropped for flooding."`
	Burst        int           `toml:"burst" range:"10,1000000" doc:"Messages that a client may send at once."`
	Queue        int           `toml:"queue" range:"1,100000" doc:"Commands of one client that may wait for a step. More are answered busy."`
	Characters   int           `toml:"characters" range:"1,32" doc:"Characters in one account."`
	HelloTimeout time.Duration `toml:"hello_timeout" range:"100ms,1h" doc:"Time from connecting to saying hello."`
	LoginTimeout time.Duration `toml:"login_timeout" range:"100ms,1h" doc:"Time from connecting to logging in."`
	IdleTimeout  time.Duration `toml:"idle_timeout" range:"100ms,24h" doc:"Time that a client may send nothing."`
}

// Quotas is the table [quotas].
type Quotas struct {
	Connections int      `toml:"connections" range:"0,1000000" doc:"Connections at once from one address. For every quota, 0 means no limit."`
	Logins      int      `toml:"logins" range:"0,1000000" doc:"Passwords that one address may try in a minute."`
	Accounts    int      `toml:"accounts" range:"0,1000000" doc:"Accounts, guests' too, that one address may make in an hour."`
	Guesses     int      `toml:"guesses" range:"0,1000000" doc:"Wrong passwords that may be tried on one account in ten minutes."`
	Trusted     []string `toml:"trusted" doc:"Addresses or networks that are exempt from every quota except guesses."`
}

// Passwords is the table [passwords].
type Passwords struct {
	MemoryKiB int `toml:"memory_kib" range:"8,4194304" doc:"Memory for one argon2id hash."`
	Passes    int `toml:"passes" range:"1,100" doc:"Passes of one argon2id hash."`
	Workers   int `toml:"workers" range:"0,256" doc:"Passwords that are hashed at once. 0 means one for every two cores."`
	Queue     int `toml:"queue" range:"1,100000" doc:"Logins that may wait for a hash. More are answered busy."`
}

// Bots is the table [bots].
type Bots struct {
	Key          string `toml:"key,omitempty" doc:"The key that signs bots' logins. If unset, one is generated and kept in the data folder."`
	TestCommands string `toml:"test_commands" oneof:"auto,true,false" doc:"Whether bots may send test commands. auto allows them on loopback, but not through a proxy."`
}

// Log is the table [log].
type Log struct {
	Level    string            `toml:"level" oneof:"debug,info,warn,error" doc:"debug, info, warn or error."`
	Format   string            `toml:"format" oneof:"text,json" doc:"text or json."`
	File     string            `toml:"file" text:"path" doc:"A file to log to, as well as standard error."`
	FileMiB  int               `toml:"file_mib" range:"1,100000" doc:"The size at which that file is rotated."`
	OldFiles int               `toml:"old_files" range:"1,10000" doc:"How many rotated files are kept."`
	Levels   map[string]string `toml:"levels" oneof:"debug,info,warn,error" doc:"The level of one logger and those under it, as in shard = \"debug\"."`
}

// Loggers lists the named loggers.
var Loggers = []string{
	"server", "world", "gateway", "gateway.gnet", "shard", "script", "store", "cluster", "custody",
	"admin", "resident", "playerbot", "playerbot.corpse",
}

// Recording is the table [recording].
type Recording struct {
	Enabled bool `toml:"enabled" doc:"Whether each shard records its inputs, including chat, in the data folder for replay."`
	MaxMiB  int  `toml:"max_mib" range:"1,10000000" doc:"The size of all recordings together. The oldest are deleted first."`
}

// Idempotency is the table [idempotency].
type Idempotency struct {
	Age  time.Duration `toml:"retention" range:"1m,87600h" doc:"How long the admin API remembers an Idempotency-Key. Only the time in which the realm runs counts."`
	Rows int           `toml:"max_keys" range:"1,10000000" doc:"Idempotency keys that are remembered for one token. A request with one more is refused."`
}

// HTTPRequests is the table [http_requests].
type HTTPRequests struct {
	Origins []string      `toml:"origins" doc:"Origins that scripts may send requests to, such as \"https://example.com\"."`
	Timeout time.Duration `toml:"timeout" range:"100ms,1m" doc:"Time for one request, with its redirects and its whole response."`
	Rate    int           `toml:"rate" range:"1,1000" doc:"Requests that a node may begin in a second. More wait."`
}

// Defaults returns the settings in force when nothing is set.
func Defaults() Settings {
	return Settings{
		Server: Server{
			Data: "data", Listen: "127.0.0.1:7777", HTTP: "127.0.0.1:7780", Admin: "127.0.0.1:7781",
			Guests: true, ReadPause: 4 * time.Millisecond, UnsavedEntries: 100_000,
		},
		TLS:     TLS{Listeners: []string{"game", "http", "admin"}},
		Proxy:   Proxy{Listeners: []string{"game", "http"}},
		Cluster: Cluster{Lease: 8 * time.Second},
		Shards: Shards{
			TickRate: 100, ViewRate: 20, ViewBytes: 24 << 10, Count: 1, Max: 16, Capacity: 300, SearchBudget: 10_000,
			Linger: time.Minute, FightGrace: 10 * time.Second, LinkGrace: 15 * time.Second,
			ChangeCooldown: 30 * time.Second,
		},
		Death: Death{
			PreventCorpses: true, FakeRun: 3 * time.Second, CorpseExpiry: 30 * time.Minute,
			SafeTracking: true, PinTimeout: 2 * time.Minute,
			Throttle: 100 * time.Millisecond, Batch: 10, Patience: time.Minute,
		},
		Social:     Social{PartySize: 5, GuildSize: 200, PartyExpiry: time.Hour, BroadcastRate: 5},
		Dungeons:   Dungeons{Max: 500, Linger: 5 * time.Minute},
		StaffLog:   Retention{Age: 365 * 24 * time.Hour, Rows: 1_000_000},
		BotMetrics: Retention{Age: 7 * 24 * time.Hour, Rows: 1_000_000},
		Ledger:     Retention{Age: 30 * 24 * time.Hour, Rows: 5_000_000},
		Limits: Limits{
			Connections: 20_000, FrameIn: 4 << 10, Unsent: 256 << 10, Rate: 100, Burst: 200, Queue: 256, Characters: 8,
			HelloTimeout: 5 * time.Second, LoginTimeout: 2 * time.Minute, IdleTimeout: 30 * time.Second,
		},
		Quotas: Quotas{
			Connections: 100, Logins: 30, Accounts: 30, Guesses: 10, Trusted: []string{"127.0.0.1", "::1"},
		},
		Passwords: Passwords{MemoryKiB: 19 << 10, Passes: 2, Queue: 256},
		JWT:       JWT{NameClaim: "preferred_username"},
		Bots:      Bots{TestCommands: "auto"},
		Log:       Log{Level: "info", Format: "text", FileMiB: 100, OldFiles: 5},
		Recording: Recording{MaxMiB: 1024},

		Idempotency:  Idempotency{Age: 30 * 24 * time.Hour, Rows: 100_000},
		HTTPRequests: HTTPRequests{Timeout: 10 * time.Second, Rate: 20},
	}
}

// Keys lists those of every table, as "table.key".
func Keys() (keys []string) {
	nameOf := func(field reflect.StructField) string { return strings.TrimSuffix(field.Tag.Get("toml"), ",omitempty") }
	for table := range reflect.TypeFor[Settings]().Fields() {
		for field := range table.Type.Fields() {
			keys = append(keys, nameOf(table)+"."+nameOf(field))
		}
	}
	return keys
}

// Redacted returns s without its secrets.
func (s Settings) Redacted() Settings {
	s.Server.AdminToken, s.Bots.Key, s.Database.URL = "", "", ""
	s.JWT.Secret, s.JWT.OldSecret = "", ""
	s.NATS = s.NATS.redacted()
	return s
}
