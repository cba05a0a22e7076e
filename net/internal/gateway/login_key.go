package gateway

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
)

// A key lasts for loginKeyLife. That of an account with no password lasts only for jwtKeyLife, so that the issuer
// of its JWTs soon has a say again.
const loginKeyLife, jwtKeyLife = 7 * 24 * time.Hour, 12 * time.Hour

// loginSecret returns what signs an account's login keys. The bot key outlasts a restart and is the same at every
// node. The account's state keeps whoever has only the bot key from forging one, and a new password voids them all.
func (a *accounts) loginSecret(account store.Account) string {
	return "login " + a.config.BotKey + " " + loginState(account)
}

// loginKey returns a key that stands in for an account's password for a while.
func (a *accounts) loginKey(account store.Account) string {
	life := loginKeyLife
	if !hasPassword(account) {
		life = jwtKeyLife
	}
	return proto.SignBotToken(a.loginSecret(account), account.Name, time.Now().Add(life))
}

func (a *accounts) logInByKey(ctx context.Context, key string) (store.Account, error) {
	name, _, _ := strings.Cut(key, ":")
	account, err := a.config.Store.Account(ctx, name, false)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return store.Account{}, err
	}
	_, signed := proto.VerifyBotToken(a.loginSecret(account), key, time.Now())
	if err != nil || !signed || !hasPassword(account) && (account.Subject == "" || a.config.JWT == nil) {
		return store.Account{}, refusal(proto.Reason_BAD_CREDENTIALS, "the login key is wrong, or has expired")
	}
	return account, nil
}
