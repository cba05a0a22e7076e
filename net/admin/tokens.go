package admin

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"regexp"
	"time"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

const (
	// tokenPrefix lets a scanner for leaked secrets know a token, and spares the database any other credential.
	tokenPrefix = "tickhold_"
	viaToken    = "token"
	// These stand for the other credentials wherever a token has its name.
	adminCaller, dashboardCaller = "admin", "dashboard"
)

var tokenName = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,31}$`)

// TokenRequest is the body of a request to make a token.
type TokenRequest struct {
	Name   string   `json:"name"`
	Scopes []string `json:"scopes"`
}

// Token is a credential with a name, for a part of the API.
type Token struct {
	TokenRequest
	Made time.Time `json:"made"`
	// Token is set only in the answer to the request that has made it.
	Token string `json:"token,omitempty"`
}

func (t Token) withoutSecrets() any {
	t.Token = ""
	return t
}

func tokenOf(t store.AdminToken) Token {
	return Token{TokenRequest: TokenRequest{t.Name, t.Scopes}, Made: time.UnixMilli(int64(t.Made)).UTC()}
}

// hashOfToken needs no salt and no slowness, as a token has 128 random bits.
func hashOfToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// tokenAPI makes, lists and revokes tokens. No scope allows that, so only the admin token can.
type tokenAPI struct{ *Config }

func addTokenAPI(config *Config, routes *router) {
	a := tokenAPI{config}
	route(routes, "GET /api/tokens", a.list)
	route(routes, "POST /api/tokens", a.create)
	route(routes, "POST /api/tokens/{token}/revoke", a.revoke)
}

func (a tokenAPI) list(r *http.Request, _ nothing) ([]Token, error) {
	stored, err := a.Store.AdminTokens.All(r.Context())
	tokens := []Token{}
	for _, t := range stored {
		tokens = append(tokens, tokenOf(t))
	}
	return tokens, err
}

func (a tokenAPI) create(r *http.Request, in TokenRequest) (Token, error) {
	if !tokenName.MatchString(in.Name) || in.Name == adminCaller || in.Name == dashboardCaller {
		return Token{}, refuse(http.StatusBadRequest, "a token's name must be up to 32 small letters, digits, _, . "+
			`and -, such as "shop", and not "admin" or "dashboard"; %q is not`, in.Name)
	}
	scopes, err := checkedScopes(in.Scopes)
	if err != nil {
		return Token{}, err
	}
	stored := store.AdminToken{Name: in.Name, Scopes: scopes, Made: world.Time(time.Now().UnixMilli())}
	made := tokenOf(stored)
	made.Token = tokenPrefix + rand.Text()
	switch err = a.Store.AdminTokens.Add(r.Context(), stored, hashOfToken(made.Token)); {
	case errors.Is(err, store.ErrNameTaken):
		err = refuse(http.StatusConflict, "there is a token %q already; revoke it first", in.Name)
	case errors.Is(err, store.ErrTooMany):
		err = refuse(http.StatusConflict, "the realm has %d tokens already; revoke one first", store.MaxAdminTokens)
	}
	return made, err
}

func (a tokenAPI) revoke(r *http.Request, _ nothing) (Token, error) {
	name := r.PathValue("token")
	revoked, err := store.AdminToken{}, store.ErrNotFound
	if tokenName.MatchString(name) {
		revoked, err = a.Store.AdminTokens.Revoke(r.Context(), name)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = refuse(http.StatusNotFound, `there is no token %q; "admin tokens" lists them`, name)
	}
	return tokenOf(revoked), err
}
