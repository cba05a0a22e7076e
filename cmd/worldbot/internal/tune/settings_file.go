package tune

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// heading starts the first line of a settings file. The checksum of all the other lines follows it.
const heading = `# "worldbot tune --write" replaces this file, unless it has been edited. Checksum: `

// checksum ignores spacing and line ends, which git or an editor may change.
func checksum(body string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(body), " ") + "\n"))
	return fmt.Sprintf("%x", sum[:4])
}

// SettingsFile is the path of a config file that holds nothing but what tune has found.
type SettingsFile string

// Check fails if Write would, so that a long search is not for nothing.
func (f SettingsFile) Check() error {
	path, _, err := f.target()
	if err != nil {
		return err
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".tune-*")
	if err != nil {
		return f.cannotWrite(err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// Write replaces the file with a result's settings, all at once, as a server may read it at any time.
// It refuses a file that has anything in it that tune did not write.
func (f SettingsFile) Write(r *Result) error {
	path, mode, err := f.target()
	if err != nil {
		return err
	}
	body := "# " + r.Headline() + "\n\n" + r.Settings
	err = runfile.WritePrivate(path, []byte(heading+checksum(body)+"\n"+body))
	if err == nil {
		err = os.Chmod(path, mode)
	}
	if err != nil {
		return f.cannotWrite(err)
	}
	return nil
}

func (f SettingsFile) cannotWrite(err error) error {
	return fmt.Errorf("cannot write the settings to %s: %w", f, cmp.Or(errors.Unwrap(err), err))
}

// target returns the file that may be replaced, with links followed, and the mode that it is to have.
func (f SettingsFile) target() (path string, mode fs.FileMode, err error) {
	if _, err := os.Lstat(string(f)); errors.Is(err, fs.ErrNotExist) {
		return string(f), 0o644, nil
	}
	path, err = filepath.EvalSymlinks(string(f))
	if err != nil {
		return "", 0, f.cannotWrite(err)
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", 0, f.cannotWrite(err)
	}
	if !info.Mode().IsRegular() {
		return "", 0, fmt.Errorf("%s is not a plain file; give --write the name of one, such as tuned.toml", f)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", 0, f.cannotWrite(err)
	}
	return path, info.Mode().Perm(), f.checkOwn(data)
}

// checkOwn accepts an empty file too, in which there is nothing to lose.
func (f SettingsFile) checkOwn(data []byte) error {
	text := strings.TrimSpace(string(tomlfile.UTF8(data)))
	first, body, _ := strings.Cut(text, "\n")
	switch sum, own := strings.CutPrefix(first, heading); {
	case text == "":
	case !own:
		return fmt.Errorf("tune did not write %s, so it leaves that alone; give --write a file of its own", f)
	case strings.TrimSpace(sum) != checksum(body):
		return fmt.Errorf("%s has been edited since tune wrote it, so it leaves that alone; "+
			"empty it, or give --write another file", f)
	}
	return nil
}
