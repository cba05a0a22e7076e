package gateway

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
)

const loginKeyLife = 7 * 24 * time.Hour

// loginSecret returns what signs an account's login keys. The bot key outlasts a restart and is the same at every
// node. The password's hash keeps whoever has only the bot key from forging one, and a new password voids them all.
func (a *accounts) loginSecret(account store.Account) string {
	return "login " + a.config.BotKey + " " + account.PasswordHash
}

// loginKey returns a key that stands in for an account's password for a while.
func (a *accounts) loginKey(account store.Account) string {
	return proto.SignBotToken(a.loginSecret(account), account.Name, time.Now().Add(loginKeyLife))
}

func (a *accounts) logInByKey(ctx context.Context, key string) (store.Account, error) {
	name, _, _ := strings.Cut(key, ":")
	account, err := a.config.Store.Account(ctx, name, false)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return store.Account{}, err
	}
	_, signed := proto.VerifyBotToken(a.loginSecret(account), key, time.Now())
	if err != nil || !signed || account.PasswordHash == "" || isGuest(account) {
		return store.Account{}, refusal(proto.Reason_BAD_CREDENTIALS, "the login key is wrong, or has expired")
	}
	return account, nil
}
