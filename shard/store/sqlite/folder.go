package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The files in a data folder.
const (
	DatabaseFile = "realm.db"
	lockFile     = "realm.lock"
	walSuffix    = "-wal"
	shmSuffix    = "-shm"
	rescuePrefix = "rescued-"
	rescueSuffix = ".db"
)

// fileTime is the layout of a time in the name of a file.
const fileTime = "20060102-150405.000"

// LockFolder makes a data folder if need be, and keeps other servers out of it until unlock.
func LockFolder(dir string) (unlock func() error, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	inUse := fmt.Errorf("the data folder %s is in use by another server; "+
		"stop that one, or choose another folder with --data", dir)
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the data folder: %w", err)
	} else if !locked {
		return nil, inUse
	}
	// A lock on the folder itself holds when the file is deleted. Not every file system can take one.
	folder := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	locked, err = folder.TryLock()
	if err == nil && !locked {
		return nil, errors.Join(inUse, lock.Unlock())
	}
	return func() error { return errors.Join(folder.Unlock(), lock.Unlock()) }, nil
}

// followLink returns the path beside which SQLite keeps a database's WAL.
func followLink(path string) string {
	if link, err := os.Lstat(path); err != nil || link.Mode()&fs.ModeSymlink == 0 {
		return path
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// folderContents is what a data folder has of a SQLite realm.
type folderContents struct {
	database bool
	header   databaseHeader
	// leftoverWAL is whether a WAL lies beside a database that has never had one, such as a backup.
	leftoverWAL bool
}

// inspectFolder refuses the files that SQLite would take for a new database, whose WAL it would delete.
// It opens and closes the database, which drops the process's locks on it, so a running server must not call it.
func inspectFolder(dir string) (found folderContents, err error) {
	path := followLink(filepath.Join(dir, DatabaseFile))
	wal, walErr := os.Stat(path + walSuffix)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(path); err == nil {
			return found, fmt.Errorf("%s is a link to %s, which is missing; put that back, or delete the link "+
				"to start a new realm", path, target)
		}
		if walErr == nil {
			return found, fmt.Errorf("%s is missing, but its WAL is there; put the database or a backup back, "+
				"or delete %s to start a new realm", path, path+walSuffix)
		}
		return found, nil
	} else if err != nil {
		return found, err
	}
	defer file.Close()
	header, err := readDatabaseHeader(file)
	const wayOut = "put a backup in its place, or delete it to start a new realm"
	switch {
	case err != nil:
		return found, err
	case header.fileSize == 0:
		return found, fmt.Errorf("%s is empty; %s", path, wayOut)
	case !header.valid:
		return found, fmt.Errorf("%s is not a database; %s", path, wayOut)
	}
	return folderContents{true, header, walErr == nil && wal.Size() > 0 && !header.usesWAL}, nil
}

func foreignWALError(path string) error {
	return fmt.Errorf("%s was written for another database than %s, and would damage it; put that database back, "+
		"or move the WAL out of the folder", path+walSuffix, path)
}

// PrepareFolder checks that a locked data folder holds a whole realm, or none.
func PrepareFolder(dir string) (notices []string, err error) {
	if err := checkRescues(dir); err != nil {
		return nil, err
	}
	found, err := inspectFolder(dir)
	if err != nil || !found.database {
		return nil, err
	}
	path := followLink(filepath.Join(dir, DatabaseFile))
	if found.leftoverWAL {
		aside := path + walSuffix + "." + time.Now().UTC().Format(fileTime)
		notice := fmt.Sprintf("%s is a restored backup, so the WAL from before it was moved to %s", path, aside)
		return []string{notice}, os.Rename(path+walSuffix, aside)
	}
	follows, err := walFollows(path+walSuffix, found.header.commits)
	if err == nil && !follows {
		err = foreignWALError(path)
	}
	return nil, err
}

// checkRescues refuses a folder with a rescue file, unless a database has been put there since.
func checkRescues(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, DatabaseFile)
	database, missing := os.Stat(path)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), rescuePrefix) || !strings.HasSuffix(entry.Name(), rescueSuffix) {
			continue
		}
		rescue, err := entry.Info()
		if err != nil {
			return err
		}
		if missing != nil || database.ModTime().Before(rescue.ModTime()) {
			return fmt.Errorf("a server lost %s while it ran, and kept the realm in %s; "+
				"move that file to %[1]s to go on from it, or out of the folder to go on without it",
				path, filepath.Join(dir, entry.Name()))
		}
	}
	return nil
}

// HasRealm reports whether a data folder has a database. It fails if that was lost or is damaged. A running server
// must not call it.
func HasRealm(dir string) (bool, error) {
	if err := checkRescues(dir); err != nil {
		return false, err
	}
	found, err := inspectFolder(dir)
	return found.database, err
}
