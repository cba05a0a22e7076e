package social

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/names"
	"github.com/tickhold/tickhold/world/saved"
)

// group is a party or a guild that has not ended.
type group struct {
	Group
	leaderSeen, anyoneSeen world.Time // when a party's leader, and any member, was last online
}

// names returns those of the members of a group, which may be nil.
func (g *group) names() (all []string) {
	if g == nil {
		return nil
	}
	for _, m := range g.Members {
		all = append(all, m.Name)
	}
	return all
}

// membership is the key of a character's party or guild.
type membership struct {
	character world.CharacterID
	circle    proto.Roll_Circle
}

// groupIndex is every party and guild.
type groupIndex struct {
	all      map[int64]*group
	memberOf map[membership]*group
	guilds   map[string]*group // by the key of the name
	// skeletons counts the guilds whose names look alike. Only those from older versions can be several.
	skeletons map[string]int
	nextID    int64
	sweepAt   world.Time // when the parties are next checked for absent members
}

// of returns a character's party or guild, or nil.
func (x *groupIndex) of(id world.CharacterID, circle proto.Roll_Circle) *group {
	return x.memberOf[membership{id, circle}]
}

func (x *groupIndex) newGroup(circle proto.Roll_Circle, name string, founder *person) Group {
	x.nextID++
	return Group{ID: x.nextID - 1, Circle: circle, Name: name}.with(founder)
}

// put replaces a group's state, and returns the state before.
func (x *groupIndex) put(is Group, now world.Time) (was Group) {
	g := cmp.Or(x.all[is.ID], &group{leaderSeen: now, anyoneSeen: now})
	was, g.Group = g.Group, is
	g.ChangedBy = 0
	x.countName(was, -1)
	x.countName(is, 1)
	for _, m := range was.Members {
		if x.of(m.ID, is.Circle) == g {
			delete(x.memberOf, membership{m.ID, is.Circle})
		}
	}
	for _, m := range is.Members {
		x.memberOf[membership{m.ID, is.Circle}] = g
	}
	x.all[is.ID] = g
	switch {
	case len(is.Members) == 0:
		delete(x.all, is.ID)
		if key := saved.NameKey(is.Name); x.guilds[key] == g {
			delete(x.guilds, key)
		}
	case is.Circle == proto.Roll_GUILD:
		x.guilds[saved.NameKey(is.Name)] = g
	default:
		x.sweepAt = min(x.sweepAt, now.Add(sweepInterval))
	}
	return was
}

func (x *groupIndex) countName(g Group, by int) {
	if g.Circle != proto.Roll_GUILD || len(g.Members) == 0 {
		return
	}
	skeleton := names.Skeleton(g.Name)
	x.skeletons[skeleton] += by
	if x.skeletons[skeleton] == 0 {
		delete(x.skeletons, skeleton)
	}
}

// shownTo returns those of a group's members whose clients show it. A follower that has missed
// an update may have a character in two groups, and shows it the later one.
func (x *groupIndex) shownTo(g Group) []Member {
	return slices.DeleteFunc(slices.Clone(g.Members), func(m Member) bool {
		shown := x.of(m.ID, g.Circle)
		return shown == nil || shown.ID != g.ID
	})
}
