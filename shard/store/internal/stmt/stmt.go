// Package stmt is the statements and transactions that the store writes, and that SQLite and PostgreSQL both run.
package stmt

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Engine runs statements on one kind of database.
type Engine interface {
	// Read runs a statement that changes nothing.
	Read(ctx context.Context, s Statement) error
	// ReadCoalesced is Read for a few rows by their key, which may share its round trip with others.
	ReadCoalesced(ctx context.Context, s Statement) error
	// Transact commits what do writes, unless it fails.
	Transact(ctx context.Context, do func(*Tx) error) error
	// TransactCoalesced is Transact for a small write, which may share its commit with others.
	TransactCoalesced(ctx context.Context, do func(*Tx) error) error
}

// Statement is SQL, with ? for each argument, and what to do with its result.
type Statement struct {
	Text string
	Args []any
	// Scan, if set, is called for each row.
	Scan func(Row) error
	// IfNone, if set, is the error if it returns or changes no row.
	IfNone error
}

// Row is a row of a result.
type Row interface{ Scan(targets ...any) error }

// New returns a statement whose rows are ignored.
func New(text string, args ...any) Statement { return Statement{Text: text, Args: args} }

// Each returns s with a function that is called for each row.
func (s Statement) Each(scan func(Row) error) Statement {
	s.Scan = scan
	return s
}

// Into returns s with the variables that take its row.
func (s Statement) Into(targets ...any) Statement {
	return s.Each(func(r Row) error { return r.Scan(targets...) })
}

// Or returns s with the error for when it returns or changes no row.
func (s Statement) Or(ifNone error) Statement {
	s.IfNone = ifNone
	return s
}

// Run runs s in a transaction.
func (s Statement) Run(tx *Tx) error { return tx.Run(s) }

// cursor is the rows of either driver.
type cursor interface {
	Row
	Next() bool
	Err() error
}

// Consume reads the rows that s has returned. It needs s.Scan.
func (s Statement) Consume(rows cursor) error {
	none := s.IfNone
	for rows.Next() {
		none = nil
		if err := s.Scan(rows); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return none
}

// Tx gathers statements until an outcome is needed, so that they share a round trip.
type Tx struct {
	Pending []Statement
	// Send runs statements in order, up to the first that fails.
	Send func([]Statement) error
}

// Add queues a statement for the next Run, or for the commit.
func (tx *Tx) Add(s Statement) { tx.Pending = append(tx.Pending, s) }

// Run runs what is queued, and then the statements in more.
func (tx *Tx) Run(more ...Statement) error {
	all := tx.Pending
	tx.Pending = nil
	return tx.Send(append(all, more...))
}

// Collect returns a function for [Statement.Each] that adds each row to a list. fields returns pointers to the
// parts of an element, in the order of the columns.
func Collect[T any](list *[]T, fields func(*T) []any) func(Row) error {
	return func(r Row) error {
		var element T
		*list = append(*list, element)
		return r.Scan(fields(&(*list)[len(*list)-1])...)
	}
}

// AppendTo is [Collect] for rows of one column.
func AppendTo[T any](list *[]T) func(Row) error {
	return Collect(list, func(value *T) []any { return []any{value} })
}

// Quote returns the names of tables or columns as a list in SQL.
func Quote(names ...string) string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(all, ", ")
}
