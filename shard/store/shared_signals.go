package store

import (
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world/realmio"
)

func sendSignal(r *round, s realmio.Signal) (any, error) {
	r.publish(feedEntry{Signal: &shard.SentSignal{Signal: s, At: r.now}})
	return nil, nil
}
