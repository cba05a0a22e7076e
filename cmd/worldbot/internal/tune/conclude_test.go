package tune

import (
	"testing"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
)

func TestDiagnoseNamesTheBottleneck(t *testing.T) {
	for _, test := range []struct {
		server load.Server
		tool   float64
		shared int
		want   Limit
	}{
		{load.Server{CoresUsed: 7, Busiest: load.ShardSample{Busy: 0.9}}, 1, 0, AllCores},
		{load.Server{CoresUsed: 4}, 3, 8, AllCores},
		{load.Server{CoresUsed: 3}, 4, 8, Tool},
		{load.Server{CoresUsed: 2, MaxSaveLagMS: 9000}, 1, 8, Database},
		{load.Server{CoresUsed: 2, Busiest: load.ShardSample{Busy: 0.9}}, 1, 8, HotShard},
		{load.Server{CoresUsed: 2, Busiest: load.ShardSample{Busy: 0.1}}, 1, 8, Network},
	} {
		test.server.Cores = 8
		got, why := diagnose(&load.Report{Server: &test.server, OwnCores: test.tool, Valid: true}, test.shared)
		if got != test.want {
			t.Errorf("%+v gave %s: %s", test, got, why)
		}
	}
	if got, _ := diagnose(&load.Report{Server: &load.Server{Cores: 8}}, 0); got != Tool {
		t.Errorf("a report that is not valid gave %s", got)
	}
}
