package roster

import (
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
)

// assemble makes the parts of a roster, and gives each the others that it uses.
func assemble(config Config) *Roster {
	var (
		tb shardTable
		co corpses
		tr transfers
		pl placement
		pa parties
		ch chat
		lc lifecycle
		lq loginQueue
		ho handoffs
		cr crossings
		lo logouts
		sc scaler
		rc recovery
		cl clusterLink
	)
	st := &step{config: config, due: world.Never}
	everyone := &presences{byID: map[world.CharacterID]*presence{}, byName: map[string]*presence{}}
	service := social.New(config.Social.config(), int64(config.FirstShard)+1, ch.hasClient)
	c := cluster.New(config.Node, &cl, service)

	tb = shardTable{
		step: st, nodes: c.Nodes, maps: make([]mapInfo, len(config.World.Maps)), nextShard: config.FirstShard,
		dungeons: map[owner][]*shardInfo{},
	}
	co = corpses{
		step: st, shards: &tb, presences: everyone, nodes: c.Nodes, directory: c.Directory, scanner: c.Scanner,
		byOwner: map[world.CharacterID]*shardInfo{},
	}
	tr = transfers{step: st, shards: &tb, nodes: c.Nodes, sender: c.Sender}
	pl = placement{
		step: st, shards: &tb, corpses: &co, presences: everyone, social: service, nodes: c.Nodes,
		directory: c.Directory,
	}
	pa = parties{step: st, shards: &tb, placement: &pl, presences: everyone, social: service}
	ch = chat{
		step: st, parties: &pa, presences: everyone, social: service, nodes: c.Nodes, directory: c.Directory,
	}
	lc = lifecycle{
		step: st, shards: &tb, corpses: &co, chat: &ch, queue: &lq, handoffs: &ho, crossings: &cr, logouts: &lo,
		presences: everyone, directory: c.Directory, offers: c.Offers, claims: c.Claims,
	}
	lq = loginQueue{step: st, shards: &tb, handoffs: &ho}
	ho = handoffs{
		step: st, shards: &tb, corpses: &co, placement: &pl, parties: &pa, chat: &ch, lifecycle: &lc, queue: &lq,
		crossings: &cr, presences: everyone, social: service, nodes: c.Nodes, directory: c.Directory,
		offers: c.Offers,
	}
	cr = crossings{
		step: st, shards: &tb, placement: &pl, chat: &ch, lifecycle: &lc, queue: &lq, handoffs: &ho,
		logouts: &lo, presences: everyone, nodes: c.Nodes, directory: c.Directory, offers: c.Offers,
		claims: c.Claims,
	}
	lo = logouts{step: st, lifecycle: &lc, presences: everyone, directory: c.Directory}
	sc = scaler{
		step: st, shards: &tb, transfers: &tr, parties: &pa, lifecycle: &lc, queue: &lq, presences: everyone,
		social: service, nodes: c.Nodes, scanner: c.Scanner,
	}
	rc = recovery{
		step: st, shards: &tb, corpses: &co, transfers: &tr, lifecycle: &lc, handoffs: &ho, logouts: &lo,
		presences: everyone,
	}
	cl = clusterLink{
		step: st, shards: &tb, corpses: &co, transfers: &tr, parties: &pa, chat: &ch, lifecycle: &lc,
		crossings: &cr, scaler: &sc, presences: everyone, social: service, cluster: c, nodes: c.Nodes,
		claims: c.Claims, scanner: c.Scanner,
	}
	return &Roster{
		step: st, shards: &tb, corpses: &co, transfers: &tr, parties: &pa, chat: &ch, lifecycle: &lc, queue: &lq,
		logouts: &lo, scaler: &sc, recovery: &rc, link: &cl, presences: everyone, social: service, cluster: c,
		nodes: c.Nodes, directory: c.Directory, offers: c.Offers, sender: c.Sender,
	}
}
