package store

import (
	"encoding/json"
	"fmt"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world/realmio"
)

// checkSharedState finds the rows of shared state that no server would have written.
func (a *audit) checkSharedState(d *dialect, read func(stmt.Statement) error) error {
	var tables int
	if err := read(stmt.New(d.hasSharedState).Into(&tables)); err != nil || tables == 0 {
		return err
	}
	var orphans, gaps int64
	err := read(stmt.New(`SELECT (SELECT COUNT(*) FROM deliveries
			WHERE character_id <> 0 AND NOT EXISTS (SELECT 1 FROM characters WHERE characters.id = character_id)
			AND NOT EXISTS (SELECT 1 FROM operations WHERE kind = '`+realmio.CharacterDeleted{}.Kind()+`')),
		(SELECT COALESCE(MAX(id) - MIN(id) + 1 - COUNT(*), 0) FROM feed)`).Into(&orphans, &gaps))
	if err != nil {
		return err
	}
	if orphans > 0 {
		a.faults = append(a.faults, fmt.Sprintf("deliveries: %d are for characters that do not exist", orphans))
	}
	if gaps > 0 {
		a.faults = append(a.faults, fmt.Sprintf("feed: %d rows are missing from its middle", gaps))
	}
	if err := a.checkLeaderboards(d, read); err != nil {
		return err
	}
	return read(stmt.New(`SELECT 'shared_values', name, value FROM shared_values
		UNION ALL SELECT 'schedules', name, rule FROM schedules
		UNION ALL SELECT 'operations', CAST(id AS TEXT), data FROM operations
		UNION ALL SELECT 'deliveries', CAST(id AS TEXT), data FROM deliveries
		UNION ALL SELECT 'outcomes', CAST(id AS TEXT), data FROM outcomes WHERE data <> ''
		UNION ALL SELECT 'feed', CAST(id AS TEXT), data FROM feed ORDER BY 1, 2`).Each(a.checkJSON))
}

func (a *audit) checkJSON(r stmt.Row) error {
	var table, row, text string
	err := r.Scan(&table, &row, &text)
	if err == nil && !json.Valid([]byte(text)) {
		a.faults = append(a.faults, fmt.Sprintf("%s: the row %q does not hold JSON", table, row))
	}
	return err
}
