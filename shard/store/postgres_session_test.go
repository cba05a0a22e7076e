package store

import (
	"slices"
	"testing"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/pgtest"
)

func TestCommitsWaitForTheDiskWhateverTheDatabaseSays(t *testing.T) {
	for configured, want := range map[string]string{"off": "on", "remote_apply": "remote_apply"} {
		db := realm{url: pgtest.URL(t) + "&options=-csynchronous_commit%3D" + configured}.open(t)
		var got string
		query := stmt.New(`SELECT current_setting('synchronous_commit')`)
		must(t, db.Characters.saves.Read(t.Context(), query.Into(&got)))
		expect(t, "synchronous_commit", got, want)
	}
}

func TestARealmOpensWithTheOptionsOfLibpq(t *testing.T) {
	r := realm{url: pgtest.URL(t) + "&keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3" +
		"&gssencmode=disable&sslcompression=0&load_balance_hosts=disable&ssl_min_protocol_version=TLSv1.2&sslcrl=" +
		"&client_encoding=utf-8&fallback_application_name=vale&options=-c%20work_mem%3D9MB"}
	r.open(t)
	got, err := r.query(t, `SELECT current_setting('application_name') || ' ' ||
		current_setting('work_mem') AS settings`)
	if want := []string{"settings", "vale 9MB"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
