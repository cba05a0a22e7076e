package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
)

// Export is what the database has about an account, without its secrets. Its fields are named as the columns are.
type Export struct {
	Account map[string]any `json:"account"`
	// Characters is as of their last saves. Each also has its rows of other tables, under the table's name.
	Characters []map[string]any `json:"characters"`
}

// maxExportedRows is how many of a character's rows an export takes from one table.
const maxExportedRows = 10_000

// memberships is read as a table, since a group's name is in one table and its members are in another.
var memberships = personalTable{
	name: `group_members JOIN social_groups ON id = group_id`, key: []string{"group_id"},
	owner: "character_id", exported: []string{"circle", "name", "rank"},
}

// presentScores is read in the same way. It leaves out the seasons that have ended, which are being deleted.
var presentScores = personalTable{
	name: `leaderboard_scores JOIN leaderboards ON id = board AND name IS NOT NULL`, key: []string{"board"},
	owner: "character_id", exported: []string{"name", "season", "score"},
}

// Export returns the data of an account, or [ErrNotFound].
func (s *Accounts) Export(ctx context.Context, account int64) (Export, error) {
	a, err := s.AccountByID(ctx, account)
	if err != nil {
		return Export{}, err
	}
	characters, err := loadCharacters(ctx, s.general, `WHERE account_id = ? ORDER BY id`, account)
	if err != nil {
		return Export{}, err
	}
	export := Export{Characters: []map[string]any{}, Account: map[string]any{
		"id": a.ID, "name": a.Name, "bot": a.Bot, "role": a.Role, "issuer": a.Issuer, "subject": a.Subject,
		"banned_until": a.BannedUntil, "ban_reason": a.BanReason, "muted_until": a.MutedUntil,
		"logged_out_at": a.LoggedOutAt,
	}}
	for i := range characters {
		exported, err := s.exportCharacter(ctx, &characters[i])
		if err != nil {
			return Export{}, err
		}
		export.Characters = append(export.Characters, exported)
	}
	return export, nil
}

func (s *Accounts) exportCharacter(ctx context.Context, c *world.Character) (_ map[string]any, err error) {
	exported := map[string]any{"id": c.ID, "name": c.Name}
	for _, column := range stateColumns {
		field := column.field(c)
		if inJSON, ok := field.(driver.Valuer); ok {
			if field, err = inJSON.Value(); err != nil {
				return nil, err
			}
		}
		if text, ok := field.(string); ok {
			field = json.RawMessage(text)
		}
		exported[column.name] = field
	}
	if exported["groups"], err = memberships.export(ctx, s.general, c.ID); err != nil {
		return nil, err
	}
	if exported["scores"], err = presentScores.export(ctx, s.general, c.ID); err != nil {
		return nil, err
	}
	for _, table := range personalTables {
		if table.owner == "" {
			continue
		}
		if exported[table.name], err = table.export(ctx, s.general, c.ID); err != nil {
			return nil, fmt.Errorf("table %s: %w", table.name, err)
		}
	}
	return exported, nil
}

func (t personalTable) export(ctx context.Context, db stmt.Engine, owner world.CharacterID) ([]map[string]any, error) {
	rows := []map[string]any{}
	query := fmt.Sprintf(`SELECT %s FROM %s WHERE %s = ? ORDER BY %s LIMIT %d`,
		stmt.Quote(t.exported...), t.name, t.owner, stmt.Quote(t.key...), maxExportedRows)
	err := db.Read(ctx, stmt.New(query, owner).Each(func(r stmt.Row) error {
		values, row := make([]any, len(t.exported)), map[string]any{}
		err := r.Scan(pointersTo(values)...)
		for i, column := range t.exported {
			row[column] = values[i]
		}
		rows = append(rows, row)
		return err
	}))
	return rows, err
}
