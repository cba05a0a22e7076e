// Package watch tells when something that a load has read is changed.
//
// It watches folders, and never single files, because editors save by renaming a new file over the old. The load
// itself says what matters, by noting each path just before it reads it. So a file outside the world's folder counts,
// and so does one that is still missing, while a database or a log beside them does not.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet is how long a burst of changes must have been over. A save is often a truncation and several writes.
	quiet = 150 * time.Millisecond
	// patience is the longest that a burst can hold a reload back.
	patience = 5 * time.Second
)

// Watcher watches the paths that it has been told of. Any goroutine may use it. The methods that note a path do
// nothing on a nil Watcher.
type Watcher struct {
	events  *fsnotify.Watcher
	changes chan struct{}
	ignored string
	warn    func(error)

	mu sync.Mutex
	// noted has each path that was read or looked for, and the folders above it. Any change to one counts.
	noted map[string]bool
	// listed has the folders in which a new name counts too.
	listed map[string]bool
	// watched has the folders that this load has asked events of, and failed those that were warned of.
	watched, failed map[string]bool
}

// New returns a watcher that does not look for new files in one folder. It calls warn if it may miss a change.
func New(ignored string, warn func(error)) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{
		events: events, changes: make(chan struct{}, 1), ignored: resolve(ignored), warn: warn,
		noted: map[string]bool{}, listed: map[string]bool{}, watched: map[string]bool{}, failed: map[string]bool{},
	}
	go w.sift()
	return w, nil
}

// Close ends the watching.
func (w *Watcher) Close() error { return w.events.Close() }

// BeginLoad comes before each load, since a folder that was replaced must be watched anew. Earlier paths still
// count, as a load that fails does not reach them all.
func (w *Watcher) BeginLoad() {
	if w != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		clear(w.watched)
	}
}

// File notes a path that is about to be read, whether or not it exists.
func (w *Watcher) File(path string) {
	if w == nil {
		return
	}
	path, _ = filepath.Abs(path) // without a working folder, the load fails too
	// If it is a link, either the link or its target may change.
	for _, name := range []string{filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path)), resolve(path)} {
		for at, isNew := name, true; isNew; at = filepath.Dir(at) {
			isNew = w.add(w.noted, at)
		}
		w.watch(filepath.Dir(name))
	}
}

// Folder notes a folder that is about to be listed.
func (w *Watcher) Folder(path string) {
	if w == nil {
		return
	}
	path = resolve(path)
	if info, err := os.Stat(path); path != w.ignored && (err != nil || info.IsDir()) {
		w.add(w.listed, path)
		w.watch(path)
	}
}

// add puts a path in one of the sets, and reports whether it is new there.
func (w *Watcher) add(set map[string]bool, path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	had := set[path]
	set[path] = true
	return !had
}

// watch asks for the events of a folder, or if that is missing, of the nearest above it.
func (w *Watcher) watch(folder string) {
	isNew := w.add(w.watched, folder)
	if !isNew {
		return
	}
	err := w.events.Add(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		w.watch(filepath.Dir(folder))
	} else if err != nil {
		isFirst := w.add(w.failed, folder)
		if isFirst {
			w.warn(fmt.Errorf("cannot watch %s: %w", folder, err))
		}
	}
}

// resolve returns the one name of a path: absolute, and through no link as far as it exists.
func resolve(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

// Files returns the files of the folder dir, and notes each that is opened until stop is called.
func (w *Watcher) Files(dir string, files fs.FS) (noting fs.FS, stop func()) {
	if w == nil {
		return files, func() {}
	}
	n := &notingFS{watcher: w, dir: dir, files: files}
	return n, func() { n.stopped.Store(true) }
}

type notingFS struct {
	watcher *Watcher
	dir     string
	files   fs.FS
	stopped atomic.Bool
}

func (n *notingFS) Open(name string) (fs.File, error) {
	if !n.stopped.Load() {
		n.watcher.File(filepath.Join(n.dir, name))
	}
	return n.files.Open(name)
}

func (n *notingFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if !n.stopped.Load() {
		n.watcher.File(filepath.Join(n.dir, name))
		n.watcher.Folder(filepath.Join(n.dir, name))
	}
	return fs.ReadDir(n.files, name)
}

// Run calls changed after each burst of changes, until ctx ends. A change during the call leads to another.
func (w *Watcher) Run(ctx context.Context, changed func()) {
	var settled, overdue <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.changes:
			settled = time.After(quiet)
			if overdue == nil {
				overdue = time.After(patience)
			}
			continue
		case <-settled:
		case <-overdue:
		}
		settled, overdue = nil, nil
		changed()
	}
}

// sift signals each event that matters, until the watcher is closed. It has a goroutine of its own, because a load
// adds watches, and that can wait for an error to be taken.
func (w *Watcher) sift() {
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			} else if !w.matters(event) {
				continue
			}
		case err, open := <-w.events.Errors: // events have been lost, so anything may have changed
			if !open {
				return
			} else if !errors.Is(err, fsnotify.ErrEventOverflow) {
				w.warn(err)
			}
		}
		select {
		case w.changes <- struct{}{}:
		default:
		}
	}
}

func (w *Watcher) matters(event fsnotify.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	path, comesOrGoes := filepath.Clean(event.Name), event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename)
	if w.noted[path] {
		// Some systems report a write to a folder for each change in it.
		return comesOrGoes || !w.watched[path]
	}
	return comesOrGoes && w.listed[filepath.Dir(path)] && path != w.ignored && !isScratch(filepath.Base(path))
}

// isScratch reports whether a name is that of a hidden file, or of an editor's backup.
func isScratch(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") || strings.HasSuffix(name, "~")
}
