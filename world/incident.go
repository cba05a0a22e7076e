package world

func (z *Zone) note(e *entity, i Incident) { z.noteOf(e.player.ID, e.name, i) }

func (z *Zone) noteOf(id CharacterID, name string, i Incident) {
	i.At, i.Character, i.Name, i.Map, i.Shard = z.now, id, name, z.area.Name, z.config.Shard
	z.out.Incidents = append(z.out.Incidents, i)
}
