package worldtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Shared returns the path of a file or folder of the outside test data, which
// lies in ../shared/data beside the checkout. Without it the test is skipped.
func Shared(t testing.TB, name string) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	path := filepath.Join(dir, "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs the outside test data ../shared/data/%s", name)
	}
	return path
}

// Table reads a tab-separated table of the outside test data, by its header.
func Table(t testing.TB, name string) (rows []map[string]string) {
	t.Helper()
	data, err := os.ReadFile(Shared(t, name))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	header := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, value := range strings.Split(line, "\t") {
			row[header[i]] = value
		}
		rows = append(rows, row)
	}
	return rows
}
