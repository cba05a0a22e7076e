package store

import (
	"context"

	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

// Group is a party or a guild. To save one with no members deletes it.
type Group = social.Group

// Groups returns every party and guild.
func (s *Characters) Groups(ctx context.Context) (all []Group, err error) {
	query := stmt.New(`SELECT g.id, g.circle, g.name, COALESCE(c.id, 0), COALESCE(c.name, ''), COALESCE(m.rank, 0)
		FROM social_groups g LEFT JOIN group_members m ON m.group_id = g.id
		LEFT JOIN characters c ON c.id = m.character_id ORDER BY g.id, m.place`)
	err = s.general.Read(ctx, query.Each(func(r stmt.Row) error {
		var (
			g Group
			m social.Member
		)
		err := r.Scan(&g.ID, &g.Circle, &g.Name, &m.ID, &m.Name, &m.Rank)
		if len(all) == 0 || all[len(all)-1].ID != g.ID {
			all = append(all, g)
		}
		if last := &all[len(all)-1]; m.ID != 0 {
			last.Members = append(last.Members, m)
		}
		return err
	}))
	return all, err
}

func saveGroups(tx *stmt.Tx, groups []Group) {
	for _, g := range groups {
		tx.Add(stmt.New(`DELETE FROM social_groups WHERE id = ?`, g.ID))
		if len(g.Members) > 0 {
			tx.Add(stmt.New(`INSERT INTO social_groups (id, circle, name) VALUES (?, ?, ?)`, g.ID, g.Circle, g.Name))
		}
		for place, m := range g.Members {
			// A member may have been deleted while its group waited to be saved.
			tx.Add(stmt.New(`INSERT INTO group_members (group_id, place, rank, character_id)
				SELECT ?, ?, ?, id FROM characters WHERE id = ?`, g.ID, place, m.Rank, m.ID))
		}
	}
}
