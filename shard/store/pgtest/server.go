package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

var errMissing = errors.New("PostgreSQL is not installed: " +
	"initdb is not on PATH, where pg_config says, or in /usr/lib/postgresql")

const superuser, owner = "postgres", "tickhold"

// supervisor runs the server in the current folder. It restarts it at each line of its input, and
// at the end of that, stops it and removes the folder.
const supervisor = `bin=$1 port=$2 dir=$PWD
trap 'cd / && rm -rf "$dir"' EXIT
read -r password && echo "$password" >password
"$bin/initdb" -D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --locale C --no-sync || exit
more=true
while $more; do
	"$bin/postgres" -D data -h 127.0.0.1 -p "$port" -k '' -F -N 300 \
		-c full_page_writes=off -c shared_buffers=32MB -c dynamic_shared_memory_type=mmap &
	read -r _ || more=false
	kill -QUIT $!
	wait
done`

type server struct {
	port     int
	password string
	input    io.Writer // of the supervisor; it closes when this process ends
	log      *os.File
}

// programs returns the folder that has PostgreSQL's programs, or "".
func programs() string {
	var dirs []string
	if path, err := exec.LookPath("initdb"); err == nil {
		path, _ = filepath.EvalSymlinks(path)
		dirs = append(dirs, filepath.Dir(path))
	}
	if out, err := exec.Command("pg_config", "--bindir").Output(); err == nil {
		dirs = append(dirs, strings.TrimSpace(string(out)))
	}
	versions, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	slices.Reverse(versions)
	for _, dir := range append(dirs, versions...) {
		if _, err := exec.LookPath(filepath.Join(dir, "postgres")); err == nil {
			return dir
		}
	}
	return ""
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func start() (s *server, err error) {
	bin := programs()
	if bin == "" {
		return nil, errMissing
	}
	s = &server{password: rand.Text()}
	if s.port, err = freePort(); err != nil {
		return nil, err
	}
	cmd := exec.Command("sh", "-c", supervisor, "pgtest", bin, fmt.Sprint(s.port))
	if cmd.Dir, err = os.MkdirTemp("", "pgtest"); err != nil {
		return nil, err
	}
	if err := s.launch(cmd); err != nil {
		return nil, errors.Join(err, os.RemoveAll(cmd.Dir))
	}
	if err := s.await(); err != nil {
		return nil, err
	}
	return s, s.exec(`CREATE ROLE ` + owner + ` LOGIN PASSWORD '` + s.password + `'`)
}

func (s *server) launch(cmd *exec.Cmd) (err error) {
	if s.log, err = os.Create(filepath.Join(cmd.Dir, "log")); err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = s.log, s.log
	if s.input, err = cmd.StdinPipe(); err != nil {
		return err
	}
	if err := detach(cmd); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, err = fmt.Fprintln(s.input, s.password)
	return err
}

func (s *server) url(role, database string) string {
	return fmt.Sprintf("postgres://%s:%s@127.0.0.1:%d/%s?sslmode=disable", role, s.password, s.port, database)
}

func (s *server) connect(ctx context.Context) (*pgconn.PgConn, error) {
	return pgconn.Connect(ctx, s.url(superuser, "postgres"))
}

func (s *server) exec(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return conn.Exec(ctx, statement).Close()
}

func (s *server) await() error {
	deadline := time.Now().Add(time.Minute)
	for {
		err := s.exec(`SELECT`)
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			log, _ := io.ReadAll(io.NewSectionReader(s.log, 0, 1<<16))
			return fmt.Errorf("%w\n%s", err, log)
		}
		time.Sleep(20 * time.Millisecond)
	}
}
