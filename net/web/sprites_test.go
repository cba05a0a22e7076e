package web

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestMediaIsServedOnlyByItsHash(t *testing.T) {
	withMusic := func(sound string) *content.World {
		return worldtest.Sketch(t, "-- art.toml --\nmusic = 'a.ogg'\n-- a.ogg --\n"+sound+"\n-- town --\n.")
	}
	w, routes := withMusic("OggS first"), http.NewServeMux()
	addSprites(routes, func() *content.World { return w })
	get := func(address string) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		routes.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, address, nil))
		return answer
	}
	music := func() (address string) {
		var art content.Art
		if err := json.NewDecoder(get("/art.json").Body).Decode(&art); err != nil {
			t.Fatal("the index cannot be read", err)
		}
		return "/media/" + art.Files[art.Music["town"]-1].Hash
	}

	first := music()
	if answer := get(first); !strings.HasPrefix(answer.Body.String(), "OggS first") ||
		answer.Header().Get("Content-Type") != "audio/ogg" ||
		!strings.Contains(answer.Header().Get("Cache-Control"), "immutable") {
		t.Errorf("the music is %q, with %v", answer.Body, answer.Header())
	}
	w = withMusic("OggS second")
	if got := get(music()).Body.String(); !strings.HasPrefix(got, "OggS second") {
		t.Errorf("after a reload the music is %q", got)
	}
	for _, address := range []string{first, "/media/a.ogg", "/media/world.toml", "/media/..%2Fart.toml", "/media/1"} {
		if code := get(address).Code; code != http.StatusNotFound {
			t.Errorf("%s has the status %d", address, code)
		}
	}
}
