package store

// dialect is the SQL that the two databases cannot share.
type dialect struct {
	// leases is whether it has the tables that nodes share.
	leases bool
	// lastCommit is the realm time of the latest commit, in a query of the table realm.
	lastCommit string
	// locking ends a query whose rows must not change until the commit.
	locking string
	// inUnlocked matches a column with the rows of the query %s that nobody has locked.
	inUnlocked string
	// addTotals takes an item, three amounts and a node.
	addTotals string
	// stacks is a table with the item and the count of each stack in each bag.
	stacks string
}

var sqliteDialect = &dialect{
	lastCommit: `time`,
	inUnlocked: `IN (%s)`,
	addTotals:  `INSERT INTO ledger_totals SELECT ?, ?, ?, ? WHERE ? = 0 ON CONFLICT ` + sumTotals,
	stacks:     `SELECT value ->> 'item' AS item, value ->> 'count' AS count FROM characters, json_each(items)`,
}

var postgresDialect = &dialect{
	leases:     true,
	lastCommit: lastCommit,
	locking:    ` FOR NO KEY UPDATE`,
	inUnlocked: `= ANY (ARRAY(%s FOR UPDATE SKIP LOCKED))`,
	addTotals:  `INSERT INTO ledger_totals VALUES (?, ?, ?, ?, ?) ON CONFLICT (node, item) ` + sumTotals,
	stacks: `SELECT value ->> 'item' AS item, (value ->> 'count')::bigint AS count
		FROM characters, json_array_elements(items::json)`,
}
