package gateway_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

func TestALoginKeyStandsInForAPassword(t *testing.T) {
	realm := start(t)
	first, second := realm.Dial(), realm.Dial()
	first.Ask(client.Register("ada", password))
	realm.Dial().Ask(client.Register("eve", password))
	key := first.Account.LoginKey
	account, err := realm.DB.Accounts.Account(realm.Ctx, "ada", false)
	realm.Must(err)
	signed := func(secret string, life time.Duration) string {
		return proto.SignBotToken(secret, "ada", time.Now().Add(life))
	}
	secret := "login " + Key + " " + account.PasswordHash
	for _, wrong := range []string{
		"", "ada", strings.Replace(key, "ada", "eve", 1), strings.Replace(key, "ada", "nobody", 1),
		signed(Key, time.Hour), signed("login "+Key+" ", time.Hour), signed(secret, -time.Hour),
	} {
		converse(t, realm, realm.Dial(), exchange{client.LoginByKey(wrong), proto.Reason_BAD_CREDENTIALS})
	}
	converse(t, realm, realm.Dial(), exchange{client.LoginByKey(signed(secret, time.Hour)), proto.Reason_NONE})
	converse(t, realm, second,
		exchange{client.BotLogin(key), proto.Reason_BAD_CREDENTIALS},
		exchange{client.LoginByKey(key), proto.Reason_NONE},
	)
	equal(t, "the account", second.Account.Name, "ada")
	equal(t, "the key that a key earns", second.Account.LoginKey, "")

	_, err = realm.DB.Accounts.SetPassword(realm.Ctx, account.ID, "another")
	realm.Must(err)
	converse(t, realm, realm.Dial(), exchange{client.LoginByKey(key), proto.Reason_BAD_CREDENTIALS})
}
