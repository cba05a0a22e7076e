package store

import (
	"context"
	"errors"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
)

// MemoryState is [SharedState] for the scenarios and the simulator, which keep characters and leases themselves and
// tell it of those. It runs the server's SQL on a SQLite database in memory, which it opens only once that is needed.
// The zero value is ready to use, by one goroutine.
type MemoryState struct {
	engine *sqlite.Memory
	db     *DB
	// noted is the writes that wait until the database is next used.
	noted stmt.Tx
	// contacts has those that were last noted for each character.
	contacts map[world.CharacterID][]world.Contact
	// idle has the last answer to each node that had nothing new, and to which nothing has been written since.
	idle map[idleSync]shard.Synced
}

type idleSync struct {
	node   shard.NodeID
	cursor int64
	claim  bool
}

// AddCharacter notes the id and the name of a new character.
func (m *MemoryState) AddCharacter(c world.Character) {
	m.noted.Add(stmt.New(`INSERT INTO characters (`+stateNames+`, id, account_id, name, name_key, bot)
		VALUES (`+stateMarks+`, ?, 1, ?, ?, ?) ON CONFLICT DO NOTHING`,
		valuesOf(c, c.ID, c.Name, saved.NameKey(c.Name), c.Bot)...))
}

// DeleteCharacter notes a deletion.
func (m *MemoryState) DeleteCharacter(id world.CharacterID) {
	m.noted.Add(stmt.New(`DELETE FROM characters WHERE id = ?`, id))
	noteDeletion(&m.noted, id)
}

// Join notes that a node has a lease.
func (m *MemoryState) Join(node shard.NodeID) {
	m.noted.Add(stmt.New(`INSERT INTO nodes VALUES (?)`, node))
}

// Evict notes that a node has its lease no longer.
func (m *MemoryState) Evict(node shard.NodeID) {
	m.noted.Add(stmt.New(`DELETE FROM nodes WHERE id = ?`, node))
}

// Save commits the part of a batch that concerns shared state.
func (m *MemoryState) Save(ctx context.Context, batch Batch) error {
	for _, c := range batch.Characters {
		m.noteContacts(c.ID, c.Contacts)
	}
	if batch.Outbox.Len() == 0 {
		return nil
	}
	saveOutbox(&m.noted, batch.Outbox)
	_, err := m.Open(ctx)
	return err
}

// noteContacts keeps the one part of a save that rounds read.
func (m *MemoryState) noteContacts(id world.CharacterID, contacts []world.Contact) {
	if slices.Equal(m.contacts[id], contacts) {
		return
	}
	if m.contacts == nil {
		m.contacts = map[world.CharacterID][]world.Contact{}
	}
	m.contacts[id] = contacts
	m.noted.Add(stmt.New(`UPDATE characters SET contacts = ? WHERE id = ?`, (*jsonList[world.Contact])(&contacts), id))
}

// Open returns the database, with all that has been noted. Call it anew for each use.
func (m *MemoryState) Open(ctx context.Context) (_ *SharedState, err error) {
	writes := m.noted.Pending
	if m.engine == nil {
		if m.engine, err = sqlite.OpenMemory(ctx); err != nil {
			return nil, err
		}
		m.db = newDB(sqliteDialect, RetentionPolicy{}, m.engine, m.engine)
		writes = append([]stmt.Statement{
			stmt.New(`CREATE TABLE nodes (id INTEGER PRIMARY KEY)`),
			stmt.New(`INSERT INTO accounts (id, name, name_key, bot, password_hash) VALUES (1, '', '', 0, '')`),
		}, writes...)
	}
	m.noted.Pending, m.idle = nil, map[idleSync]shard.Synced{}
	if len(writes) > 0 {
		err = m.engine.Transact(ctx, func(tx *stmt.Tx) error { return tx.Run(writes...) })
	}
	return m.db.SharedState, err
}

// OpenDB is [MemoryState.Open] for the parts of the database that deal with the world outside.
func (m *MemoryState) OpenDB(ctx context.Context) (*DB, error) {
	_, err := m.Open(ctx)
	return m.db, err
}

// Sync is [SharedState.Sync]. It repeats its answer to a poll where it can, as those are most of a simulation's.
func (m *MemoryState) Sync(ctx context.Context, now world.Time, request shard.Sync) (shard.Synced, error) {
	if m.engine == nil && len(request.Schedules)+len(request.Leaderboards) == 0 {
		return shard.Synced{Reloaded: !request.Loaded, Due: world.Never}, nil
	}
	key, idle := idleSync{request.Node, request.Cursor, request.Claim}, m.idle
	isPoll := request.Loaded && !request.Declare && len(request.Fetch)+len(m.noted.Pending) == 0
	if last, known := idle[key]; known && isPoll && now < last.Due {
		return last, nil
	}
	unwritten := len(m.noted.Pending) == 0
	state, err := m.Open(ctx)
	if err != nil {
		return shard.Synced{}, err
	}
	commits := m.engine.Commits
	done, err := state.Sync(ctx, now, request)
	if unwritten && m.engine.Commits == commits && idle != nil {
		m.idle = idle
	}
	if err == nil && !done.RoundFailed && done.Backlog == 0 {
		key.cursor = done.Cursor
		m.idle[key] = shard.Synced{Cursor: done.Cursor, Due: done.Due}
	}
	return done, err
}

// Ask is [SharedState.Ask].
func (m *MemoryState) Ask(
	ctx context.Context, now world.Time, asker world.CharacterID, question realmio.Payload,
) (realmio.Outcome, error) {
	state, err := m.Open(ctx)
	if err != nil {
		return realmio.Outcome{}, err
	}
	return state.Ask(ctx, now, asker, question)
}

// Contents is what a [MemoryState] holds.
type Contents struct {
	Values realmio.Values
	// Operations is how many wait. Deliveries is by addressee, with 0 for the realm.
	Operations int
	Deliveries map[world.CharacterID][]realmio.Delivery
}

// Contents reads them.
func (m *MemoryState) Contents(ctx context.Context) (c Contents, err error) {
	if m.engine == nil {
		return c, nil
	}
	state, err := m.Open(ctx)
	if err != nil {
		return c, err
	}
	var all shard.Synced
	found, pollErr := state.poll(ctx, false)
	valuesErr := state.reload(ctx, found.feedEnd, &all)
	c.Values, c.Operations = c.Values.With(all.Changes), found.backlog
	c.Deliveries, err = state.readDeliveries(ctx, `TRUE`)
	return c, errors.Join(pollErr, valuesErr, err)
}

// Holdings returns all that exist, and what an audit finds wrong with their owners.
func (m *MemoryState) Holdings(ctx context.Context) (all []realmio.Parcel, faults []string, err error) {
	if m.engine == nil {
		return nil, nil, nil
	}
	read := func(s stmt.Statement) error { return m.engine.Read(ctx, s) }
	fields := func(p *realmio.Parcel) []any { return []any{&p.Holding, &p.Source, (*stacks)(&p.Goods), &p.Edition} }
	readErr := read(stmt.New(`SELECT * FROM holdings ORDER BY id`).Each(stmt.Collect(&all, fields)))
	faults, err = auditHoldings(read)
	return all, faults, errors.Join(readErr, err)
}

// Close frees the database.
func (m *MemoryState) Close() {
	if m.engine != nil {
		_ = m.engine.Close() // there is no file to lose
	}
}
