package replay

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/world"
)

const (
	extension   = ".replay"
	flushPeriod = 250 * time.Millisecond
)

var (
	errTooLong = errors.New("it has taken a quarter of the space for recordings")
	errFull    = errors.New("the recordings of the open shards have filled the space for them")
)

// Folder writes the recordings of a node's shards to files, and keeps those within a size. To make room it deletes
// the oldest that are finished. If there is none, the recording that needs the room ends. So does one
// that has a quarter of the size, which leaves room for the others.
type Folder struct {
	dir, build string
	maxFile    int64
	log        *zap.Logger
	stop, done chan struct{}

	mu    sync.Mutex
	added []*file

	// These are only for the goroutine that writes.
	open, finished []*file // the oldest first
	room           int64
}

// file is one recording on disk.
type file struct {
	folder    *Folder
	path      string
	size      int64
	recording *Recording
}

// OpenFolder starts to write recordings into dir. They hold chat, so only their owner may read them.
func OpenFolder(dir string, maxBytes int64, build string, log *zap.Logger) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir) // in order of name, which begins with the time
	if err != nil {
		return nil, err
	}
	f := &Folder{dir: dir, build: build, log: log, maxFile: maxBytes / 4, room: maxBytes}
	f.stop, f.done = make(chan struct{}), make(chan struct{})
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == extension {
			f.finished = append(f.finished, &file{path: filepath.Join(dir, entry.Name()), size: info.Size()})
			f.room -= info.Size()
		}
	}
	go f.run()
	return f, nil
}

// Record begins the recording of a zone, and returns it with the path that it will have. It does not wait for the disk.
func (f *Folder) Record(config world.Config) (r *Recording, path string) {
	area := []rune(config.Map.Name)
	area = area[max(len(area)-20, 0):] // escaped, it still fits in a file's name
	name := fmt.Sprintf("%s-%s-%d-%x%s",
		time.Now().UTC().Format("20060102-150405"), url.QueryEscape(string(area)), config.Shard, config.ID, extension)
	added := &file{folder: f, path: filepath.Join(f.dir, name), recording: NewRecording(f.build, config)}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.added = append(f.added, added)
	return added.recording, added.path
}

// Close writes what is left, but gives up on a disk that hangs.
func (f *Folder) Close() {
	close(f.stop)
	select {
	case <-f.done:
	case <-time.After(time.Second):
	}
}

func (f *Folder) run() {
	defer close(f.done)
	ticker := time.NewTicker(flushPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			f.flush()
		case <-f.stop:
			f.flush()
			return
		}
	}
}

func (f *Folder) flush() {
	f.mu.Lock()
	f.open, f.added = append(f.open, f.added...), nil
	f.mu.Unlock()
	f.open = slices.DeleteFunc(f.open, func(one *file) bool {
		more, err := one.recording.Flush(one)
		if err != nil {
			f.log.Warn("a recording ends early", zap.String("file", one.path), zap.Error(err))
		}
		if !more {
			one.recording, f.finished = nil, append(f.finished, one)
		}
		return !more
	})
}

// Write appends to the file. It is opened each time, so that thousands of shards need no descriptors.
func (one *file) Write(data []byte) (n int, err error) {
	f := one.folder
	if one.size+int64(len(data)) > f.maxFile {
		return 0, errTooLong
	}
	for f.room < int64(len(data)) {
		if len(f.finished) == 0 {
			return 0, errFull
		}
		if err := os.Remove(f.finished[0].path); err != nil && !errors.Is(err, os.ErrNotExist) {
			return 0, err
		}
		f.room, f.finished = f.room+f.finished[0].size, f.finished[1:]
	}
	flags := os.O_WRONLY | os.O_APPEND
	if one.size == 0 { // the rest of one that has been deleted would be of no use
		flags |= os.O_CREATE | os.O_EXCL
	}
	out, err := os.OpenFile(one.path, flags, 0o600)
	if err != nil {
		return 0, err
	}
	n, err = out.Write(data)
	one.size, f.room = one.size+int64(n), f.room-int64(n)
	return n, errors.Join(err, out.Close())
}
