package admin

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestAWebsiteReadsALeaderboard(t *testing.T) {
	ctx := t.Context()
	w := worldtest.Sketch(t, "-- world.toml --\n[schedule.daily]\nat = '4:00'\n"+
		"[leaderboard.race]\nbetter = 'lower'\nreset = 'daily'\n-- town --\n.")
	db, err := store.Open(ctx, t.TempDir(), store.RetentionPolicy{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for i, name := range []string{"Ada", "Bob"} {
		account, accountErr := db.Accounts.CreateAccount(ctx, store.Account{Name: name})
		_, characterErr := db.Accounts.CreateCharacter(ctx, account.ID, world.Character{Name: name}, 1)
		_, submitErr := db.SharedState.Submit(ctx, realmio.SubmitScore{
			Board: realmio.BoardOf(w.Leaderboard("race")), Of: realmio.Address{Name: name}, Score: int64(9 - i),
		}, realmio.Address{})
		err = errors.Join(err, accountErr, characterErr, submitErr)
	}
	declare := shard.Sync{Declare: true, Schedules: w.Schedules, Leaderboards: w.Leaderboards}
	_, syncErr := db.SharedState.Sync(ctx, 1, declare)
	if err := errors.Join(err, syncErr); err != nil {
		t.Fatal(err)
	}
	api := leaderboardAPI{&Config{Store: db, World: func() *content.World { return w }}, make(chan struct{}, 1)}
	const ada = `{"rank":2,"character":1,"name":"Ada","score":9}`
	const bob = `{"rank":1,"character":2,"name":"Bob","score":8}`
	for path, want := range map[string]string{
		"Race": `"season":1,"size":2,"ends":"1970-01-01T04:00:00Z","standings":[` + bob + "," + ada + "]}",

		"race?from=2&character=nobody":        `"standings":[` + ada + "]}",
		"race?count=0&character=ADA&around=1": `"standings":[],"own":` + ada + `,"around":[` + bob + "," + ada + "]}",

		"rase":           `404 there is no leaderboard "rase"; did you mean "race"?`,
		"race?count=101": `400 "count" must be from 0 to 100, not 101`,
		"race?from=x":    `400 "from" must be a whole number, not "x"`,
	} {
		r := httptest.NewRequestWithContext(ctx, http.MethodGet, "/api/leaderboards/"+path, nil)
		r.SetPathValue("board", strings.Split(path, "?")[0])
		page, err := api.read(r, nothing{})
		got, _ := json.Marshal(page) // it is plain values
		if refusal, refused := errors.AsType[*Error](err); refused {
			got = fmt.Append(nil, refusal.Status, " ", refusal.Message)
		}
		if !strings.HasSuffix(string(got), want) {
			t.Errorf("%s gave %s, %v", path, got, err)
		}
	}
}
