package chat

import (
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/zoneio"
)

func (r *Rules) setGroups(e *entity.Entity, groups zoneio.Groups) {
	if groups.Party.ID != 0 || groups.Guild.ID != 0 || r.groups.Find(e.Body) != nil {
		*r.groups.Of(e) = groups
	}
}

// Groups returns a character's party and guild, as the roster last reported them.
func (r *Rules) Groups(e *entity.Entity) zoneio.Groups {
	if groups := r.groups.Find(e.Body); groups != nil {
		return *groups
	}
	return zoneio.Groups{}
}
