// Package pgtest gives tests databases in a real PostgreSQL server. The first test that asks
// starts it on loopback, and it ends with the test binary, however that ends.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var (
	shared    = sync.OnceValues(start)
	databases atomic.Int64
)

func running(t testing.TB) *server {
	t.Helper()
	s, err := shared()
	if errors.Is(err, errMissing) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal("cannot start PostgreSQL: ", err)
	}
	return s
}

// URL returns the URL of a new, empty database, or skips the test if PostgreSQL is not installed.
// Its role owns it, has a password, and is no superuser.
func URL(t testing.TB) string {
	t.Helper()
	s, name := running(t), fmt.Sprint("test", databases.Add(1))
	if err := s.exec(`CREATE DATABASE ` + name + ` OWNER ` + owner); err != nil {
		t.Fatal(err)
	}
	return s.url(owner, name)
}

// Restore is [URL] for a database that holds what a file of pg_dump, in its plain format, has.
func Restore(t testing.TB, dump string) string {
	t.Helper()
	url := URL(t)
	psql := exec.CommandContext(t.Context(), filepath.Join(programs(), "psql"),
		"-X", "-v", "ON_ERROR_STOP=1", "-f", dump, url)
	if out, err := psql.CombinedOutput(); err != nil {
		t.Fatalf("cannot restore %s: %v\n%s", dump, err, out)
	}
	return url
}

// Restart crashes the server, and returns once it is back. Every test of the binary sees that.
func Restart(t testing.TB) {
	t.Helper()
	s := running(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	witness, err := s.connect(ctx)
	if err != nil {
		t.Fatal(err)
	}
	defer witness.Close(ctx)
	if _, err := io.WriteString(s.input, "\n"); err != nil {
		t.Fatal(err)
	}
	_ = witness.WaitForNotification(ctx) // none comes, so this lasts until the crash
	if err := s.await(); err != nil {
		t.Fatal(err)
	}
}
