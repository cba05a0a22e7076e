package postgres

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
)

// ErrNoRealm means that a database lacks the tables of a realm.
var ErrNoRealm = errors.New("it holds no realm that this role may read; " +
	"start a server on it, or run worldserver migrate")

// Inspect calls do with a connection to a realm, in a transaction that cannot write.
func Inspect(ctx context.Context, url string, do func(*pgx.Conn) error) error {
	config, err := ParseURL(url)
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return InDatabase(config, err)
	}
	defer conn.Close(ctx)
	hasRealm := stmt.New(`SELECT WHERE to_regclass('realm') IS NOT NULL`).Or(ErrNoRealm)
	if err := Run(ctx, conn, stmt.New(`BEGIN READ ONLY`), hasRealm); err != nil {
		return InDatabase(config, err)
	}
	return do(conn)
}

// Query runs one statement of an operator's SQL, which cannot write. It calls row with the names of the columns,
// and then with each row, whose values last for that call.
func Query(ctx context.Context, url, query string, row func([]sql.NullString) error) error {
	return Inspect(ctx, url, func(conn *pgx.Conn) (err error) {
		result := conn.PgConn().ExecParams(ctx, query, nil, nil, nil, nil)
		var values []sql.NullString
		for _, field := range result.FieldDescriptions() {
			values = append(values, sql.NullString{String: field.Name, Valid: true})
		}
		if len(values) > 0 {
			err = row(values)
		}
		for err == nil && result.NextRow() {
			for i, value := range result.Values() {
				values[i] = sql.NullString{String: string(unescape(value)), Valid: value != nil}
			}
			err = row(values)
		}
		if err == nil {
			_, err = result.Close()
		}
		return err
	})
}
