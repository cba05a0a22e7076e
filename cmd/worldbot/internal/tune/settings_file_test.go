package tune

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func TestOnlyWhatTuneWroteIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tuned.toml")
	file, next := SettingsFile(path), &Result{Settings: "[shards.maps.cave]\ncount = 4\n"}
	must(t, file.Write(&Result{Settings: "[shards.maps.town]\ncount = 2\n"}))
	own := read(t, path)
	for text, refusal := range map[string]string{
		own: "",
		"":  "",
		"\ufeff" + strings.ReplaceAll(own, "\n", "\r\n"): "",
		strings.TrimSpace(own):                           "",
		"[shards]\ncount = 2\n":                          "did not write",
		"# my notes\n" + own:                             "did not write",
		own + "# my notes\n":                             "has been edited",
		strings.Replace(own, "= 2", "= 3", 1):            "has been edited",
	} {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		for _, err := range []error{file.Check(), file.Write(next)} {
			if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
				t.Errorf("%q gave %v", text, err)
			}
		}
		got := read(t, path)
		if refusal != "" && got != text || refusal == "" && !strings.HasSuffix(got, next.Settings) {
			t.Errorf("%q became %q", text, got)
		}
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("the folder has %v", left)
	}
}

func TestALinkAndAModeAreKept(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target.toml"), filepath.Join(dir, "link.toml")
	must(t, os.Symlink(target, link))
	for _, path := range []string{link, dir, filepath.Join(dir, "no", "such.toml")} {
		if SettingsFile(path).Check() == nil {
			t.Errorf("%s passes", path)
		}
	}
	must(t, os.WriteFile(target, nil, 0o600))
	must(t, os.Chmod(target, 0o640))
	must(t, SettingsFile(link).Write(&Result{Settings: "[shards.maps.town]\n"}))
	info, err := os.Stat(target)
	must(t, err)
	if info.Mode() != 0o640 || !strings.Contains(read(t, target), "town") {
		t.Errorf("the link's target has the mode %v, and %q", info.Mode(), read(t, target))
	}
}
