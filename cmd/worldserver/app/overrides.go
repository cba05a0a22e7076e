package app

import (
	"context"
	"errors"
	"maps"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/cluster"
	"github.com/tickhold/tickhold/shard/roster"
)

// overrides is what operators have set until the next reload. It is never changed in place.
type overrides struct {
	Residents *int
	Sizes     map[string]roster.Size // by map
}

func (a overrides) withSize(area string, size roster.Size) overrides {
	sizes := map[string]roster.Size{}
	maps.Copy(sizes, a.Sizes)
	sizes[area], a.Sizes = size, sizes
	return a
}

// shareOverrides copies the overrides of the oldest node that answers, so that all nodes have the same,
// and then passes them on to the nodes that start later.
func (s *server) shareOverrides(ctx context.Context) {
	const service = "adjustments"
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for _, m := range s.node.Members() {
		if m.ID >= s.self.ID {
			break
		}
		if theirs, err := cluster.Ask[overrides](ctx, s.bus, m.ID, service, nil); err == nil {
			if err := s.liveConfig.adopt(theirs); err != nil {
				s.log.Named("server").Warn("cannot apply what admin commands have set on "+m.Name, zap.Error(err))
			}
			break
		}
	}
	cluster.Serve(s.bus, service, func(context.Context, any) (overrides, error) {
		s.liveConfig.mu.Lock()
		defer s.liveConfig.mu.Unlock()
		return s.liveConfig.adjusted, nil
	})
}

func (l *liveConfig) adopt(a overrides) (err error) {
	if a.Residents != nil {
		err = l.SetResidents(*a.Residents)
	}
	for name, size := range a.Sizes {
		if m := l.world.Load().Map(name); m != nil {
			err = errors.Join(err, l.Resize(m, size))
		}
	}
	return err
}
