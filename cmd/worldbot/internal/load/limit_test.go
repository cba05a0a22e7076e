package load

import (
	"testing"
)

func TestDiagnoseNamesTheBottleneck(t *testing.T) {
	for _, test := range []struct {
		server Server
		tool   float64
		shared int
		want   Limit
	}{
		{Server{CoresUsed: 7, Busiest: ShardSample{Busy: 0.9}}, 1, 0, AllCores},
		{Server{CoresUsed: 4}, 3, 8, AllCores},
		{Server{CoresUsed: 3}, 4, 8, Tool},
		{Server{CoresUsed: 2, MaxSaveLagMS: 9000}, 1, 8, Database},
		{Server{CoresUsed: 2, Busiest: ShardSample{Busy: 0.9}}, 1, 8, HotShard},
		{Server{CoresUsed: 2, LateTicks: 0.1, Busiest: ShardSample{Busy: 0.3}}, 1, 8, HotShard},
		{Server{CoresUsed: 2, LateTicks: 0.1, Busiest: ShardSample{Busy: 0.01}}, 1, 8, Pauses},
		{Server{CoresUsed: 7, DegradedTicks: 0.5}, 1, 0, AllCores},
		{Server{CoresUsed: 2, DegradedTicks: 0.5, Busiest: ShardSample{Busy: 0.1}}, 1, 8, Overload},
		{Server{CoresUsed: 2, Busiest: ShardSample{Busy: 0.1}}, 1, 8, Network},
	} {
		test.server.Cores = 8
		got, why := diagnose(&Report{Server: &test.server, OwnCores: test.tool, Valid: true}, test.shared)
		if got != test.want {
			t.Errorf("%+v gave %s: %s", test, got, why)
		}
	}
	if got, _ := diagnose(&Report{Server: &Server{Cores: 8}}, 0); got != Tool {
		t.Errorf("a report that is not valid gave %s", got)
	}
}

func TestAServerOnThisMachineSharesItsCores(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:7777": true, "localhost:7777": true, "ws://127.0.0.1:8080/play": true, "tls://[::1]:7777": true,
		"wss://localhost": true, "game.example:7777": false, "wss://game.example/play": false,
	} {
		if got := sharedCores(address) > 0; got != want {
			t.Errorf("%s shares the cores: %v", address, got)
		}
	}
}
