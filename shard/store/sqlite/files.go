package sqlite

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// fault is what was done to the files of an open database.
type fault struct {
	what string
	// damaged is whether their contents were changed. Otherwise the open connections still read all of it.
	damaged bool
}

// openFiles tells whether the files at a database's path are still those that SQLite has open, with
// what it wrote to them. Other programs may read, write and checkpoint the database through SQLite.
type openFiles struct {
	// Closing any descriptor of the database or of the WAL's index drops all of SQLite's locks on it. So
	// database stays open until SQLite has closed, and the index is never opened.
	database, wal *os.File
	path          string // of the database in the data folder, which may be a link
	index         string
	identities    []fileIdentity

	// The rest is as of the last check.
	header    databaseHeader
	walHeader walHeader
	walSize   int64
	commits   uint32
}

type fileIdentity struct {
	path string
	info fs.FileInfo
}

func (f *openFiles) open(path string, commits uint32) (err error) {
	target := followLink(path)
	f.path, f.index, f.commits = path, target+shmSuffix, commits
	for _, name := range []string{path, target + walSuffix, f.index} {
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		f.identities = append(f.identities, fileIdentity{name, info})
	}
	if f.database, err = os.Open(path); err != nil {
		return err
	}
	if f.wal, err = os.Open(target + walSuffix); err != nil {
		return err
	}
	if f.walSize, err = readStart(f.wal, f.walHeader[:]); err != nil {
		return err
	}
	f.header, err = readDatabaseHeader(f.database)
	return err
}

// check returns what was done to the files, given the count of commits so far. It must not run during a commit.
func (f *openFiles) check(commits uint32) (*fault, error) {
	if found, err := f.checkContents(commits); found != nil || err != nil {
		return found, err
	}
	for _, was := range f.identities {
		switch now, err := os.Stat(was.path); {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			return &fault{what: was.path + " was deleted or moved"}, nil
		case err != nil:
			return nil, err
		case !os.SameFile(was.info, now):
			return &fault{what: was.path + " was replaced"}, nil
		case was.path == f.index && now.Size() < was.info.Size():
			return &fault{was.path + " was emptied", true}, nil
		}
	}
	return nil, nil
}

func (f *openFiles) checkContents(commits uint32) (*fault, error) {
	// The WAL is read first: if another program has started it over, the database then shows that checkpoint.
	var wal walHeader
	walSize, walErr := readStart(f.wal, wal[:])
	header, err := readDatabaseHeader(f.database)
	if err := errors.Join(walErr, err); err != nil {
		return nil, err
	}
	// The counts wrap around. A commit that failed may have been written after all.
	inSequence := header.commits-f.header.commits <= commits+1-f.header.commits
	holds := func(count uint32) bool { return header.commits-count <= 2 }
	startedOver := wal != f.walHeader || walSize < f.walSize
	switch {
	case header.fileSize == 0:
		return &fault{f.path + " was emptied", true}, nil
	case !header.valid || !header.usesWAL || !inSequence:
		return &fault{f.path + " was overwritten", true}, nil
	case header.fileSize < min(f.header.fileSize, header.fullSize):
		return &fault{f.path + " was cut short", true}, nil
	case startedOver && !holds(f.commits), !wal.valid() && !holds(commits):
		return &fault{f.wal.Name() + " was emptied or overwritten", true}, nil
	}
	f.header, f.walHeader, f.walSize, f.commits = header, wal, walSize, commits
	return nil, nil
}
