package app

import (
	"cmp"
	"math/rand/v2"
	"net"
	"runtime"
	"slices"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/cmd/internal/usage"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/net/admin"
	netserver "github.com/tickhold/tickhold/net/server"
)

func (s *server) gatewayConfig(listening ...net.Addr) netserver.Config {
	public := slices.ContainsFunc(listening, func(a net.Addr) bool { return !a.(*net.TCPAddr).IP.IsLoopback() })
	passwords := netserver.Passwords(s.Passwords)
	passwords.Workers = cmp.Or(passwords.Workers, halfTheCores())
	limits, q := netserver.Limits(s.Limits), s.Quotas
	room, _, refusals := divideDescriptors()
	if room < limits.Connections {
		limits.Connections = room
		s.log.Named("server").Info("the limit on open files allows fewer clients than limits.connections",
			zap.Int("clients", room), zap.Int("files", usage.MaxOpenFiles()))
	}
	trusted, _ := config.Networks(q.Trusted) // loading has checked them
	proxies, _ := config.Networks(s.Proxy.From)
	return netserver.Config{
		Proxies: proxies, Refusals: refusals, ForwardedTestCommands: s.Bots.TestCommands == "true",
		Quotas: netserver.Quotas{
			Connections: q.Connections, Logins: q.Logins, Accounts: q.Accounts, Guesses: q.Guesses, Trusted: trusted,
		},
		World: s.world, Realm: s.node, Store: s.db.Accounts, Log: s.log.Named("gateway"), Metrics: s.metrics,
		Loops: cmp.Or(s.Server.Loops, halfTheCores()), ReadPause: s.Server.ReadPause,
		Limits: limits, Passwords: passwords,
		Node: s.self.ID, RealmKey: s.realmSecret("resume"), TicketClock: s.node.SharedTime,
		BotKey: s.run.BotKey, Guests: s.Server.Guests, Origins: s.Server.Origins, StaffWords: admin.ChatWords(),
		TestCommands: s.Bots.TestCommands == "true" || s.Bots.TestCommands == "auto" && !public,
	}
}

func halfTheCores() int { return max(1, runtime.GOMAXPROCS(0)/2) }

func (s *server) startResidents(gatewayConfig netserver.Config) {
	log := s.log.Named("resident")
	if s.Residents.Mishaps > 0 && !gatewayConfig.TestCommands {
		log.Warn("residents.mishaps does nothing, because bots.test_commands is off")
	}
	var shared *netserver.ResidentsCluster
	if s.bus != nil {
		shared = &netserver.ResidentsCluster{
			Bus: s.bus, Self: s.self.ID, Members: s.node.Members, OwningNode: s.db.Characters.OwningNode,
		}
	}
	s.residents = netserver.StartResidents(netserver.ResidentsConfig{
		Gateway: s.gate, World: s.world, Key: s.run.BotKey, Count: s.Residents.Count,
		Workers: cmp.Or(s.Residents.Workers, halfTheCores()),
		Mishaps: s.Residents.Mishaps, Script: s.residentScript, Seed: rand.Uint64(), Log: log, Cluster: shared,
	})
	s.onStop(noError(s.residents.Stop))
}
