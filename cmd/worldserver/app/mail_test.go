package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestAWebsiteSendsALetterOnce(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	withMail := strings.Replace(marketTown, "[economy]", "[mail]\neverywhere = true\n[economy]", 1)
	folder := servertest.Folder(t, worldtest.Files(withMail))
	s := servertest.Start(t, data, "--world", folder)
	ask(t, s, client.Register("ada", password), client.CreateCharacter("Ada"))
	shop := operatorOf(t, s).withNewToken("shop", "give")
	const (
		toAda = `POST /api/characters/Ada/mail `
		order = toAda + `{"from": "Shop", "subject": "Thanks", "gold": 5, "items": [{"item": "potion", "count": 40}]}`
	)
	shop.expectRepeat("order 1", order, shop.expect("order 1", order, 200, `"name":"Ada"`))
	shop.expect("", `POST /api/characters/Bob/mail {"gold": 1}`, 404, "Bob")
	for body, want := range map[string]string{
		`{}`:                      "needs a subject",
		`{"gold": -1}`:            "above 0",
		`{"gold": 1000000000001}`: "at most",
		`{"subject": "a\nb"}`:     "control characters",
	} {
		shop.expect("", toAda+body, 400, want)
	}
	shop.expect("", toAda+`{"items": [{"item": "potoin"}]}`, 404, "did you mean")
	command(t, data, "mail Ada Welcome", 0, "Sent a letter to Ada.")
	awaitSQL(t, data, `SELECT subject || body, promised ->> '$[1].count' FROM mail WHERE id = 1`, "Thanks\t40\n")
	awaitSQL(t, data, `SELECT COUNT(*) FROM mail`, "2\n")

	// An item that is only in the mail is missed too, when it is renamed without a "was".
	must(t, os.WriteFile(filepath.Join(folder, "items.toml"), []byte("[elixir]\nstack = 5\n"), 0o600))
	command(t, data, "reload", 2, `"potion" is gone, which orphans 40`)
}
