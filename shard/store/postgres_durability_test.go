package store

import (
	"testing"

	"github.com/tickhold/tickhold/shard/store/pgtest"
)

func TestCommitsWaitForTheDiskWhateverTheDatabaseSays(t *testing.T) {
	for configured, want := range map[string]string{"off": "on", "remote_apply": "remote_apply"} {
		db := realm{url: pgtest.URL(t) + "&options=-csynchronous_commit%3D" + configured}.open(t)
		var got string
		must(t, db.Characters.saves.read(t.Context(), with(`SELECT current_setting('synchronous_commit')`).into(&got)))
		expect(t, "synchronous_commit", got, want)
	}
}
