package gateway_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/worldtest"
)

func TestOnlyTheLatestTokenResumes(t *testing.T) {
	realm := Start(t, worldtest.Sketch(t, "-- yard --\n...."), func(c *Config) {
		c.Node.Roster.LinkGrace = time.Hour
	})
	players := realm.Join(realm.Character("ada", "yard", 0, 0), realm.Character("bo", "yard", 1, 0))
	ada, bo, first := players[0], players[1], players[0].Token
	realm.While(func() {
		entity := bo.Find("ada").ID
		realm.Must(ada.Close())
		ada = realm.Dial()
		ada.Ask(client.Resume(first))
		if ada.View.Self != entity || ada.View.Epoch != 2 || ada.View.Bag == nil || ada.Find("bo") == nil {
			t.Errorf("ada was entity %d, and resumed as %v", entity, ada.View.Arrival)
		}

		forged := strings.Replace(bo.Token, " bo:", " ada:", 1)
		tokens := []string{
			first, forged, "", ada.Token + "0",
			proto.SignBotToken(Key, "1 3 true ada", time.Now().Add(time.Hour)),
		}
		for _, token := range tokens {
			refusal, _ := errors.AsType[*client.Refusal](realm.Dial().Request(realm.Ctx, client.Resume(token)))
			if refusal == nil || refusal.Reason != proto.Reason_SESSION_OVER {
				t.Errorf("the token %q got %v", token, refusal)
			}
		}
		if err := ada.Do(realm.Ctx, client.Say("still here")); err != nil || ada.View.Epoch != 2 {
			t.Errorf("after the wrong tokens: %v, at epoch %d", err, ada.View.Epoch)
		}
	})
}
