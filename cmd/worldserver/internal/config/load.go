package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/knadh/koanf/providers/confmap"
	"github.com/knadh/koanf/v2"

	"github.com/tickhold/tickhold/net/outgoing"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// delimiter joins keys inside koanf. A map's name can hold a dot, but not this.
const delimiter = "\x00"

// minSecret is the length below which a secret could be guessed.
const minSecret = 16

// Config is the settings in force.
type Config struct {
	Settings
	// Notices says which lines of a Playerbot.conf were skipped.
	Notices []string
	// Files has the absolute paths of those that were read, in order.
	Files []string
	// These say, by lower-case name, where each map in Shards.Maps and Cluster.Pins was named.
	mapSources, pinSources map[string]string
}

// Load reads and checks every source. Its error has a line for each mistake.
func Load(sources Sources) (*Config, error) {
	layers, err := sources.layers()
	c := &Config{Settings: Defaults(), mapSources: map[string]string{}, pinSources: map[string]string{}}
	merged := koanf.New(delimiter)
	for _, l := range layers {
		// Each layer is checked alone, while it is still known where its values are from.
		for _, fault := range check(l) {
			err = errors.Join(err, fmt.Errorf("%s: %s", l.where(fault.Path), fault.Message))
		}
		l.anchorPaths()
		if path, absErr := filepath.Abs(l.file); absErr == nil && l.file != "" {
			c.Files = append(c.Files, path)
		}
		c.Notices = append(c.Notices, l.notices...)
		err = errors.Join(err,
			l.foldMapNames(c.mapSources, "shards", "maps"), l.foldMapNames(c.pinSources, "cluster", "pins"),
			merged.Load(confmap.Provider(l.values, ""), nil))
	}
	if err != nil {
		return nil, err
	}
	for _, fault := range tomlfile.Decode(merged.Raw(), &c.Settings) {
		err = errors.Join(err, errors.New(fault.Message))
	}
	if (c.TLS.Certificate == "") != (c.TLS.Key == "") {
		err = errors.Join(err, errors.New("tls.certificate and tls.key must be set together"))
	}
	err = errors.Join(err, c.checkCluster(), c.JWT.check())
	c.Shards.Max = max(c.Shards.Max, c.Shards.Count)
	c.Shards.ViewRate = min(c.Shards.ViewRate, c.Shards.TickRate)
	return c, err
}

func check(l layer) []tomlfile.Fault {
	if levels := l.table("log", "levels"); levels != nil { // a logger's name has dots, which TOML takes for tables
		flat := koanf.New(".")
		if flat.Load(confmap.Provider(levels, ""), nil) == nil {
			clear(levels)
			for name, level := range flat.All() {
				levels[strings.ToLower(name)] = level
			}
		}
	}

	s := Defaults()
	faults := withoutSecrets(tomlfile.Decode(l.values, &s))
	fault := func(path tomlfile.Path, format string, args ...any) {
		faults = append(faults, tomlfile.Fault{Path: path, Message: path.String() + " " + fmt.Sprintf(format, args...)})
	}
	for i, f := range faults {
		if len(f.Path) > 0 && strings.EqualFold(f.Path[len(f.Path)-1], includeKey) {
			faults[i].Message = "include must come at the top of a config file, before the first [table]"
		}
	}
	for _, a := range [][2]string{{"listen", s.Server.Listen}, {"http", s.Server.HTTP}, {"admin", s.Server.Admin}} {
		if !isAddress(a[1]) {
			fault(tomlfile.Path{"server", a[0]}, `must be HOST:PORT, such as "127.0.0.1:7777", not %q`, a[1])
		}
	}
	if _, err := Networks(s.Proxy.From); err != nil {
		fault(tomlfile.Path{"proxy", "from"}, "%v", err)
	}
	if _, err := Networks(s.Quotas.Trusted); err != nil {
		fault(tomlfile.Path{"quotas", "trusted"}, "%v", err)
	}
	for _, origin := range s.Server.Origins {
		u, err := url.Parse(origin)
		if origin != "*" && (err != nil || u.Scheme == "" || u.Host == "" || strings.Trim(u.Path, "/") != "") {
			fault(tomlfile.Path{"server", "origins"},
				`must hold origins, such as "https://example.com", not %q`, origin)
		}
	}
	for _, origin := range s.HTTPRequests.Origins {
		if err := outgoing.CheckOrigin(origin); err != nil {
			fault(tomlfile.Path{"http_requests", "origins"}, "%v", err)
		}
	}
	s.checkClusterKeys(fault)
	s.JWT.checkKeys(fault)
	if s.Server.Data == "" {
		fault(tomlfile.Path{"server", "data"}, "must name a folder")
	}
	for _, secret := range [][3]string{{"server", "admin_token", s.Server.AdminToken}, {"bots", "key", s.Bots.Key}} {
		if secret[2] != "" && len(secret[2]) < minSecret {
			fault(secret[:2], "must have at least %d characters", minSecret)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Log.Levels)) {
		if !slices.Contains(Loggers, name) {
			fault(tomlfile.Path{"log", "levels", name}, "is not a logger%s", suggest.Hint(name, Loggers))
		}
	}
	return faults
}

// secretKeys hold secrets, or are tables that a URL with one may be given to by mistake.
var secretKeys = []string{
	"server.admin_token", "bots.key", "database", "database.url",
	"nats", "nats.url", "nats.password", "nats.token",
}

// withoutSecrets cuts the value from each fault that may show a secret.
func withoutSecrets(faults []tomlfile.Fault) []tomlfile.Fault {
	for i, f := range faults {
		if slices.Contains(secretKeys, f.Path[:min(len(f.Path), 2)].String()) {
			faults[i].Message, _, _ = strings.Cut(f.Message, ", not ")
		}
	}
	return faults
}

func isAddress(address string) bool {
	_, port, err := net.SplitHostPort(address)
	_, portErr := strconv.ParseUint(port, 10, 16)
	return err == nil && portErr == nil
}

// foldMapNames puts the map names in one of a layer's tables in lower case, so that they override
// those of other layers in any case. It notes in sources where each was.
func (l layer) foldMapNames(sources map[string]string, section, table string) (err error) {
	tables, folded := l.table(section, table), map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		key, where := content.Key(name), l.where(tomlfile.Path{section, table, name})
		if folded[key] != nil {
			err = errors.Join(err, fmt.Errorf("%s: the map %q is set twice; see %s", where, name, sources[key]))
		}
		folded[key], sources[key] = tables[name], where
	}
	clear(tables)
	maps.Copy(tables, folded)
	return err
}

// CheckMaps fails if the settings name a map that a world does not have, or a private one.
func (c *Config) CheckMaps(w *content.World) (err error) {
	for _, name := range slices.Sorted(maps.Keys(c.mapSources)) {
		if m := w.Map(name); m == nil {
			err = errors.Join(err, noSuchMap(w, name, c.mapSources[name]))
		} else if m.Private {
			const format = "%s: the map %q is private, so it has a shard for each party; see [dungeons]"
			err = errors.Join(err, fmt.Errorf(format, c.mapSources[name], name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.pinSources)) {
		if w.Map(name) == nil {
			err = errors.Join(err, noSuchMap(w, name, c.pinSources[name]))
		}
	}
	return err
}

func noSuchMap(w *content.World, name, source string) error {
	return fmt.Errorf("%s: the world has no map %q%s", source, name, w.SuggestMap(name))
}

// Sizes returns the shards of each map of a world.
func (s Settings) Sizes(w *content.World) (sizes []roster.Size) {
	for _, m := range w.Maps {
		sizes = append(sizes, s.Size(m))
	}
	return sizes
}

// Size returns the shards of one map.
func (s Settings) Size(m *content.Map) roster.Size {
	if m.Private {
		return roster.Size{Max: s.Dungeons.Max, Capacity: s.Social.PartySize}
	}
	all, own := &s.Shards, s.Shards.Maps[content.Key(m.Name)]
	count := cmp.Or(own.Count, all.Count)
	return roster.Size{
		Count: count, Max: max(count, cmp.Or(own.Max, all.Max)), Capacity: cmp.Or(own.Capacity, all.Capacity),
	}
}
