package store

import (
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world/zoneio"
)

// suspect is an instance that is not just where the ledger has put it.
type suspect struct {
	id, item string
	// found is the places that have it, and booked the one that the ledger names, if any.
	found  []string
	booked string
}

// auditInstances finds each instance that exists twice, is missing, or is not where the ledger says.
// held is a table such as [dialect.stacks].
func auditInstances(held string, read func(stmt.Statement) error) (faults []string, err error) {
	var suspects []*suspect
	// Only the ledger knows what lies on a ground, so there an instance counts as both booked and found.
	err = read(stmt.New(`WITH places AS (
			SELECT instance, item, holder_kind, holder_id, 0 AS booked, 1 AS found
				FROM (` + held + `) AS held WHERE instance IS NOT NULL
			UNION ALL SELECT id, item, holder_kind, holder_id, 1, CASE WHEN holder_kind = 'ground' THEN 1 ELSE 0 END
				FROM instances
		) SELECT instance, item, holder_kind, holder_id, COALESCE(name, ''), booked, found
		FROM places LEFT JOIN characters ON characters.id = holder_id
		WHERE instance IN (SELECT instance FROM places GROUP BY instance, item, holder_kind, holder_id
			HAVING SUM(booked) <> SUM(found))
		ORDER BY instance, holder_kind, holder_id, booked`).Each(func(r stmt.Row) error {
		var (
			id, item, kind, name  string
			holder, booked, found int64
		)
		if err := r.Scan(&id, &item, &kind, &holder, &name, &booked, &found); err != nil {
			return err
		}
		if len(suspects) == 0 || suspects[len(suspects)-1].id != id {
			suspects = append(suspects, &suspect{id: id, item: item})
		}
		s, place := suspects[len(suspects)-1], placeOf(zoneio.Holder{Kind: zoneio.HolderKind(kind), ID: holder}, name)
		if booked > 0 {
			s.booked = fmt.Sprintf("%s, as %s", place, item)
		}
		if found > 0 {
			s.found = append(s.found, place)
		}
		return nil
	}))
	for _, s := range suspects {
		faults = append(faults, s.fault())
	}
	return faults, err
}

func placeOf(holder zoneio.Holder, character string) string {
	if character == "" {
		character = fmt.Sprint("character ", holder.ID)
	}
	switch holder.Kind {
	case zoneio.OnGround:
		return fmt.Sprint("on the ground of shard ", holder.ID)
	case zoneio.InHolding:
		return "in a holding from " + character
	case zoneio.InContainer:
		return "in a container of " + character
	}
	return "in the bag of " + character
}

func (s *suspect) fault() string {
	what, ledger := "is missing", "the ledger has it "+s.booked
	if s.booked == "" {
		ledger = "the ledger has no such instance"
	}
	if len(s.found) == 1 {
		what = "is " + s.found[0]
	} else if len(s.found) > 1 {
		what = fmt.Sprintf("exists %d times: %s", len(s.found), strings.Join(s.found, " and "))
	}
	return fmt.Sprintf("%s: instance %s %s; %s", s.item, s.id, what, ledger)
}
