package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/postgres"
)

// digest sums up the hashes of a table's rows, in whatever order they come.
type digest struct {
	rows    int64
	sum     [sha256.Size / 8]uint64
	targets []any // with the latest row
}

func newDigest(columns []pgconn.FieldDescription) *digest {
	d := &digest{}
	for _, column := range columns {
		switch column.DataTypeOID {
		case pgtype.BoolOID:
			d.targets = append(d.targets, new(bool))
		case pgtype.Int8OID:
			d.targets = append(d.targets, new(int64))
		default:
			d.targets = append(d.targets, new(sql.NullString))
		}
	}
	return d
}

func (d *digest) add(r stmt.Row) error {
	if err := r.Scan(d.targets...); err != nil {
		return err
	}
	var text []byte
	for _, target := range d.targets {
		switch value := target.(type) {
		case *bool:
			text = fmt.Appendf(text, "%t,", *value)
		case *int64:
			text = fmt.Appendf(text, "%d,", *value)
		case *sql.NullString:
			text = fmt.Appendf(text, "%t %d:%s,", value.Valid, len(value.String), value.String)
		}
	}
	hash := sha256.Sum256(text)
	for i := range d.sum {
		d.sum[i] += binary.BigEndian.Uint64(hash[8*i:])
	}
	d.rows++
	return nil
}

// latest returns the row that was added last, as PostgreSQL takes it.
func (d *digest) latest() []any {
	values := make([]any, len(d.targets))
	for i, target := range d.targets {
		values[i] = postgres.Argument(target)
	}
	return values
}
