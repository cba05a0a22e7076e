package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/internal/jwtlogin"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
)

// jwtPrefix starts what an account that has only JWTs keeps in place of a password's hash. The rest is random, as its
// login keys are signed with that.
const jwtPrefix = "jwt:"

func noPassword() string { return jwtPrefix + rand.Text() }

func (a *accounts) verifyJWT(ctx context.Context, token string) (jwtlogin.Identity, error) {
	if a.config.JWT == nil {
		return jwtlogin.Identity{}, refusal(proto.Reason_FORBIDDEN, "this server takes no JWTs")
	}
	identity, err := a.config.JWT.Verify(ctx, token)
	switch {
	case errors.Is(err, jwtlogin.ErrNoKeys):
		a.config.Log.Error("cannot check a JWT", zap.Error(err))
		return identity, refusal(proto.Reason_BUSY, "the site that has made the token does not answer; try again later")
	case err != nil:
		return identity, refusal(proto.Reason_BAD_CREDENTIALS, fmt.Sprintf("the JWT is refused: %.200s", err))
	}
	return identity, nil
}

// logInByJWT makes an account at the first login of a subject.
func (a *accounts) logInByJWT(ctx context.Context, r request) (store.Account, error) {
	identity, err := a.verifyJWT(ctx, r.password)
	if err != nil {
		return store.Account{}, err
	}
	account, err := a.config.Accounts.AccountOfSubject(ctx, identity.Issuer, identity.Subject)
	switch {
	case errors.Is(err, store.ErrNotFound):
		if err := a.allowLogin(r, store.Account{}, identity.Claims); err != nil {
			return account, err
		}
		return a.registerSubject(ctx, identity)
	case err != nil:
		return account, err
	case identity.IssuedAt.UnixMilli() < account.LoggedOutAt:
		return account, refusal(proto.Reason_BAD_CREDENTIALS,
			"the JWT is refused: the account has been logged out everywhere since it was made")
	}
	return account, a.allowLogin(r, account, identity.Claims)
}

// registerSubject makes an account with the name that a token has, or with a number if that name cannot be had. It
// never joins an account that has the name already, which may be anyone's.
func (a *accounts) registerSubject(ctx context.Context, identity jwtlogin.Identity) (store.Account, error) {
	name, _ := a.allowedAccountName(identity.Name, store.Account{})
	for most := 1000; ; most *= 10 {
		name = cmp.Or(name, fmt.Sprint("Player-", mathrand.IntN(most)))
		account, err := a.config.Store.CreateAccount(ctx,
			store.Account{Name: name, PasswordHash: noPassword(), Issuer: identity.Issuer, Subject: identity.Subject})
		if !errors.Is(err, store.ErrNameTaken) || most > 1e8 {
			return account, err
		}
		// Another login of the same subject may have come first.
		account, err = a.config.Accounts.AccountOfSubject(ctx, identity.Issuer, identity.Subject)
		if !errors.Is(err, store.ErrNotFound) {
			return account, err
		}
		name = ""
	}
}
