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
	// hasLeaderboards counts the tables called leaderboards, which a realm lacks until this version has run it.
	hasLeaderboards string
	// inJSON matches a column with the numbers in an argument, which is a list in JSON.
	inJSON string
	// inJSONTexts is the same for texts.
	inJSONTexts string
	// addTotals takes an item, three amounts and a node.
	addTotals string
	// stacks is a table of the stacks in all bags, and stored one of the stacks and the gold in all other containers.
	// Both have the columns item, count, instance, holder_kind and holder_id.
	stacks, stored string
	// held is the same for the table holdings, and hasHoldings counts the tables of that name.
	held, hasHoldings string
	// hasInstances counts the tables called instances, which a realm lacks until this version has run it.
	hasInstances string
	// hasSharedState is the same for the tables of shared state.
	hasSharedState string
	// hasOutside is the same for those of tokens and requests.
	hasOutside string
}

var sqliteDialect = &dialect{
	hasLeaderboards: `SELECT COUNT(*) FROM pragma_table_list WHERE name = 'leaderboards'`,

	lastCommit:  `time`,
	inUnlocked:  `IN (%s)`,
	inJSON:      `IN (SELECT value FROM json_each(?))`,
	inJSONTexts: `IN (SELECT value FROM json_each(?))`,
	addTotals:   `INSERT INTO ledger_totals SELECT ?, ?, ?, ? WHERE ? = 0 ON CONFLICT ` + sumTotals,
	stacks: `SELECT value ->> 'item' AS item, value ->> 'count' AS count, value ->> '$.instance.id' AS instance,
		'character' AS holder_kind, characters.id AS holder_id FROM characters, json_each(items)`,
	stored: `SELECT s.value ->> 'item' AS item, s.value ->> 'count' AS count, s.value ->> '$.instance.id' AS instance,
		'container' AS holder_kind, characters.id AS holder_id
		FROM characters, json_each(containers) AS c, json_each(c.value, '$.items') AS s
		UNION ALL SELECT 'gold', COALESCE(value ->> 'gold', 0), NULL, 'container', characters.id
		FROM characters, json_each(containers)`,
	held: `SELECT value ->> 'item', value ->> 'count', value ->> '$.instance.id', 'holding', source
		FROM holdings, json_each(goods)`,
	hasHoldings:    `SELECT COUNT(*) FROM pragma_table_list WHERE name = 'holdings'`,
	hasInstances:   `SELECT COUNT(*) FROM pragma_table_list WHERE name = 'instances'`,
	hasSharedState: `SELECT COUNT(*) FROM pragma_table_list WHERE name = 'deliveries'`,
	hasOutside:     `SELECT COUNT(*) FROM pragma_table_list WHERE name = 'admin_tokens'`,
}

var postgresDialect = &dialect{
	hasLeaderboards: `SELECT COUNT(to_regclass('leaderboards'))`,

	leases:      true,
	lastCommit:  lastCommit,
	locking:     ` FOR NO KEY UPDATE`,
	inUnlocked:  `= ANY (ARRAY(%s FOR UPDATE SKIP LOCKED))`,
	inJSON:      `= ANY (ARRAY(SELECT json_array_elements_text(?::text::json)::bigint))`,
	inJSONTexts: `= ANY (ARRAY(SELECT json_array_elements_text(?::text::json)))`,
	addTotals:   `INSERT INTO ledger_totals VALUES (?, ?, ?, ?, ?) ON CONFLICT (node, item) ` + sumTotals,
	stacks: `SELECT value ->> 'item' AS item, (value ->> 'count')::bigint AS count,
		value -> 'instance' ->> 'id' AS instance, 'character' AS holder_kind, id AS holder_id
		FROM characters, json_array_elements(items::json)`,
	stored: `SELECT s ->> 'item' AS item, (s ->> 'count')::bigint AS count,
		s -> 'instance' ->> 'id' AS instance, 'container' AS holder_kind, id AS holder_id
		FROM characters, json_array_elements(containers::json) AS c, json_array_elements(c -> 'items') AS s
		UNION ALL SELECT 'gold', COALESCE((c ->> 'gold')::bigint, 0), NULL, 'container', id
		FROM characters, json_array_elements(containers::json) AS c`,
	held: `SELECT value ->> 'item', (value ->> 'count')::bigint, value -> 'instance' ->> 'id', 'holding', source
		FROM holdings, json_array_elements(goods::json)`,
	hasHoldings:    `SELECT COUNT(to_regclass('holdings'))`,
	hasInstances:   `SELECT COUNT(to_regclass('instances'))`,
	hasSharedState: `SELECT COUNT(to_regclass('deliveries'))`,
	hasOutside:     `SELECT COUNT(to_regclass('admin_tokens'))`,
}
