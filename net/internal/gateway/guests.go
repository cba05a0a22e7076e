package gateway

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
)

// A guest's key is "NAME:SECRET". The secret is random, so a fast hash of it is enough.
func hashOfGuest(secret string) string { return fmt.Sprintf("guest:%x", sha256.Sum256([]byte(secret))) }

func isGuest(a store.Account) bool { return strings.HasPrefix(a.PasswordHash, "guest:") }

// logInGuest returns the account of a key, or with none makes an account, its
// character and its key.
func (a *accounts) logInGuest(ctx context.Context, key string) (account store.Account, newKey string, err error) {
	if !a.config.Guests {
		return account, "", refusal(proto.Reason_FORBIDDEN, "this server has no guests; register")
	}
	if name, secret, _ := strings.Cut(key, ":"); key != "" {
		account, err = a.config.Store.Account(ctx, name, false)
		matches := subtle.ConstantTimeCompare([]byte(hashOfGuest(secret)), []byte(account.PasswordHash)) == 1
		if errors.Is(err, store.ErrNotFound) || err == nil && !matches {
			return store.Account{}, "", refusal(proto.Reason_BAD_CREDENTIALS, "no guest has that key")
		}
		return account, "", err
	}
	secret := rand.Text()
	for most := 1000; ; most *= 10 { // the number is as short as there is room for
		name := fmt.Sprint("Guest-", mathrand.IntN(most))
		account, err = a.config.Store.CreateAccount(ctx, store.Account{Name: name, PasswordHash: hashOfGuest(secret)})
		if err == nil {
			err = a.create(ctx, account, account.Name)
		}
		if !errors.Is(err, store.ErrNameTaken) || most > 1e8 {
			return account, account.Name + ":" + secret, err
		}
	}
}
