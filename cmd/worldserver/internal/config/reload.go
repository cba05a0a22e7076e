package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// WithLive returns s with those settings of next that a running server can take.
func (s Settings) WithLive(next Settings) Settings {
	fixed := s.Shards
	s.Shards = next.Shards
	s.Shards.TickRate, s.Shards.ViewRate, s.Shards.SearchBudget = fixed.TickRate, fixed.ViewRate, fixed.SearchBudget
	s.Shards.ViewWorkers = fixed.ViewWorkers
	s.Social, s.Dungeons, s.Cluster.Pins = next.Social, next.Dungeons, next.Cluster.Pins
	s.Death, s.Residents.Count, s.Residents.Script = next.Death, next.Residents.Count, next.Residents.Script
	s.HTTPRequests = next.HTTPRequests
	s.Log.Level, s.Log.Levels = next.Log.Level, next.Log.Levels
	if s.TLS.Certificate != "" && next.TLS.Certificate != "" {
		s.TLS.Certificate, s.TLS.Key = next.TLS.Certificate, next.TLS.Key
	}
	return s
}

// WithResidents returns s with a count of residents.
func (s Settings) WithResidents(count int) (Settings, error) {
	for _, fault := range tomlfile.Decode(map[string]any{"count": int64(count)}, &s.Residents) {
		return s, errors.New(fault.Message)
	}
	return s, nil
}

// WithSize returns s with the size of one map, whose name is in lower case.
func (s Settings) WithSize(area string, size roster.Size) (Settings, error) {
	var own MapShards
	for _, fault := range tomlfile.Decode(tomlfile.Values(MapShards(size)), &own) {
		return s, errors.New(fault.Message)
	}
	all := map[string]MapShards{}
	maps.Copy(all, s.Shards.Maps)
	all[area], s.Shards.Maps = own, all
	return s, nil
}

// Changes lists the settings that differ in next, but shows no secret.
func (s Settings) Changes(next Settings) []string {
	was, is := flatten(nil, tomlfile.Values(s)), flatten(nil, tomlfile.Values(next))
	shownWas, shownIs := flatten(nil, tomlfile.Values(s.Redacted())), flatten(nil, tomlfile.Values(next.Redacted()))
	keys := maps.Clone(was)
	maps.Copy(keys, is)
	show := func(value any) string {
		if text, ok := value.(string); ok {
			return fmt.Sprintf("%q", text)
		} else if value == nil {
			return "the default"
		}
		return fmt.Sprint(value)
	}
	changes := []string{}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		switch {
		case reflect.DeepEqual(inEffect(was, key), inEffect(is, key)):
		case reflect.DeepEqual(shownWas[key], shownIs[key]):
			changes = append(changes, key)
		default:
			from, to := show(inEffect(shownWas, key)), show(inEffect(shownIs, key))
			changes = append(changes, fmt.Sprintf("%s: %s → %s", key, from, to))
		}
	}
	return changes
}

// inEffect returns the value of a key. A map that has no size of its own has that of all maps.
func inEffect(values map[string]any, key string) any {
	if values[key] == nil && strings.HasPrefix(key, "shards.maps.") {
		return values["shards"+key[strings.LastIndex(key, "."):]]
	}
	return values[key]
}

func flatten(under tomlfile.Path, values map[string]any) map[string]any {
	flat := map[string]any{}
	for key, value := range values {
		path := append(slices.Clip(under), key)
		if table, ok := value.(map[string]any); ok {
			maps.Copy(flat, flatten(path, table))
		} else {
			flat[path.String()] = value
		}
	}
	return flat
}
