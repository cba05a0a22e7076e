package store

import "context"

// engine runs statements on one kind of database.
type engine interface {
	// read runs a statement that changes nothing.
	read(ctx context.Context, s statement) error
	// readInGroup is read for a few rows by their key, which may share its round trip with others.
	readInGroup(ctx context.Context, s statement) error
	// transact commits what do writes, unless it fails.
	transact(ctx context.Context, do func(*transaction) error) error
	// transactInGroup is transact for a small write, which may share its commit with others.
	transactInGroup(ctx context.Context, do func(*transaction) error) error
}

// statement is SQL, with ? for each argument, and what to make of its outcome.
type statement struct {
	text string
	args []any
	// scan, if set, is called for each row.
	scan func(row) error
	// ifNone, if set, is the error if it returns or changes no row.
	ifNone error
}

type row interface{ Scan(targets ...any) error }

func with(text string, args ...any) statement { return statement{text: text, args: args} }

func (s statement) each(scan func(row) error) statement {
	s.scan = scan
	return s
}

func (s statement) into(targets ...any) statement {
	return s.each(func(r row) error { return r.Scan(targets...) })
}

func (s statement) or(ifNone error) statement {
	s.ifNone = ifNone
	return s
}

// checked reports whether s can fail although the database has taken it.
func (s statement) checked() bool { return s.scan != nil || s.ifNone != nil }

// cursor is the rows of either driver.
type cursor interface {
	row
	Next() bool
	Err() error
}

func (s statement) consume(rows cursor) error {
	none := s.ifNone
	for rows.Next() {
		if none = nil; s.scan == nil {
			continue
		}
		if err := s.scan(rows); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return none
}

// transaction gathers statements until an outcome is needed, so that they share a round trip.
type transaction struct {
	pending []statement
	// send runs statements in order, up to the first that fails.
	send func([]statement) error
}

// add queues a statement for the next run, or for the commit.
func (tx *transaction) add(s statement) { tx.pending = append(tx.pending, s) }

// run runs what is queued, and then more.
func (tx *transaction) run(more ...statement) error {
	all := tx.pending
	tx.pending = nil
	return tx.send(append(all, more...))
}
