package stafflog

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickhold/tickhold/shard/store"
)

// pendingFile has a line of JSON for each entry since the last time that none was waiting.
type pendingFile struct{ path string }

func fileIn(folder string) pendingFile {
	return pendingFile{filepath.Join(folder, "pending_staff_log")}
}

// read returns the file's entries, and the lines that are none, such as one that a full disk cut short.
func (f pendingFile) read() (actions []store.StaffAction, damaged []string, err error) {
	text, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		var d store.StaffAction
		if err := json.Unmarshal(line, &d); err == nil {
			actions = append(actions, d)
		} else if len(line) > 0 {
			damaged = append(damaged, string(line))
		}
	}
	return actions, damaged, err
}

func (f pendingFile) append(d store.StaffAction) error {
	line, err := json.Marshal(d)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// The newline comes first, so that a line that was cut short does not spoil this one.
	_, err = file.Write(append([]byte("\n"), line...))
	return errors.Join(err, file.Sync(), file.Close())
}

func (f pendingFile) remove() error {
	if err := os.Remove(f.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
