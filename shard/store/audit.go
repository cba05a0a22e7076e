package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/shard/store/sqlite"
)

// audit is the balances of a realm, and what is wrong with them.
type audit struct {
	balances []Balance
	faults   []string
}

// run audits a realm of any format. Each check is one statement, so that it sees one commit while the realm runs.
func (a *audit) run(d *dialect, read func(stmt.Statement) error) error {
	var hasInstances, hasHoldings int
	if err := read(stmt.New(d.hasHoldings).Into(&hasHoldings)); err != nil {
		return err
	}
	if err := read(stmt.New(d.hasInstances).Into(&hasInstances)); err != nil {
		return err
	}
	if hasInstances == 0 {
		return read(a.totals(d.stacks))
	}
	held := d.stacks + ` UNION ALL ` + d.stored
	if hasHoldings > 0 {
		held += ` UNION ALL ` + d.held
		faults, err := auditHoldings(read)
		if err != nil {
			return err
		}
		a.faults = append(a.faults, faults...)
	}
	if err := read(a.totals(held)); err != nil {
		return err
	}
	faults, err := auditInstances(held, read)
	a.faults = append(a.faults, faults...)
	if err != nil {
		return err
	}
	if err := a.checkOutside(d, read); err != nil {
		return err
	}
	return a.checkSharedState(d, read)
}

func (a *audit) totals(held string) stmt.Statement {
	return stmt.New(`SELECT item, SUM(made), SUM(destroyed), SUM(lost), SUM(held), SUM(ground), MIN(fewest) FROM (
		SELECT item, made, destroyed, lost, 0 AS held, 0 AS ground, 0 AS fewest FROM ledger_totals
		UNION ALL SELECT item, 0, 0, 0, 0, count, count FROM ground
		UNION ALL SELECT 'gold', 0, 0, 0, COALESCE(SUM(gold), 0), 0, COALESCE(MIN(gold), 0) FROM characters
		UNION ALL SELECT item, 0, 0, 0, count, 0, count FROM (` + held + `) AS stacks
	) AS parts GROUP BY item ORDER BY item`).Each(a.add)
}

func (a *audit) add(r stmt.Row) error {
	var (
		b      Balance
		fewest int64
	)
	if err := r.Scan(&b.Item, &b.Made, &b.Destroyed, &b.Lost, &b.Held, &b.Ground, &fewest); err != nil {
		return err
	}
	a.balances = append(a.balances, b)
	if b.Excess() > 0 {
		a.faults = append(a.faults, fmt.Sprintf("%s: %d more exist than the ledger accounts for", b.Item, b.Excess()))
	} else if b.Excess() < 0 {
		a.faults = append(a.faults, fmt.Sprintf("%s: %d are missing", b.Item, -b.Excess()))
	}
	if fewest < 0 {
		a.faults = append(a.faults, fmt.Sprintf("%s: a bag or a ground holds %d", b.Item, fewest))
	}
	return nil
}

// Audit returns the balances of the database in a data folder, whether or not a
// server is running there, and what is wrong with them.
func Audit(ctx context.Context, dir string) (balances []Balance, faults []string, err error) {
	var a audit
	err = a.run(sqliteDialect, func(s stmt.Statement) error { return sqlite.ReadFolder(ctx, dir, s) })
	return a.balances, a.faults, err
}

// AuditPostgres is [Audit] for a realm in PostgreSQL.
func AuditPostgres(ctx context.Context, url string) (balances []Balance, faults []string, err error) {
	var a audit
	err = postgres.Inspect(ctx, url, func(conn *pgx.Conn) error {
		return a.run(postgresDialect, func(s stmt.Statement) error { return postgres.Run(ctx, conn, s) })
	})
	return a.balances, a.faults, err
}
