package app_test

import (
	"path/filepath"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
)

func TestNamingAGamesFolderWronglyGetsAdvice(t *testing.T) {
	t.Parallel()
	game := t.TempDir()
	data := filepath.Join(game, "data")
	writeFile(t, "", data, "realm.db")
	writeFile(t, "", data, "run.json")
	writeFile(t, "", game, "worldserver.toml")
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"audit", "--data", game}, "did you mean --data " + data + "?"},
		{[]string{"admin", "status", "--data", game}, "did you mean --data " + data + "?"},
		{[]string{"audit", "--config", "a.toml"}, "as in --data mygame/data"},
		{[]string{"admin", "status", "--config", "a.toml"}, "as in --data mygame/data"},
		{[]string{"config", "--config", game}, "such as " + filepath.Join(game, "worldserver.toml")},
		{[]string{"backup", "--data", data, filepath.Join(game, "old", "a.db")}, "old does not exist"},
		{[]string{game}, "give --config " + filepath.Join(game, "worldserver.toml")},
		{[]string{"audti"}, `did you mean "audit"?`},
		{[]string{"check"}, `such as "."`},
		{[]string{"test"}, `such as "."`},
	} {
		contains(t, servertest.Run(t, "", c.args...).Err, c.want)
	}
}
