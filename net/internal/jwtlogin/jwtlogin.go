// Package jwtlogin checks the JWTs by which a game's own site, or an OpenID provider, says who a player is.
package jwtlogin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/golang-jwt/jwt/v5"
)

// Config says whose tokens are taken.
type Config struct {
	// Issuer and Audience are what the claims iss and aud must have.
	Issuer, Audience string
	// Secrets, if there are any, sign the tokens. Otherwise the issuer's public keys are at KeysURL, or with
	// none where its OpenID configuration says.
	Secrets []string
	KeysURL string
	// NameClaim is the claim that has the name for a new account.
	NameClaim string
}

// Identity is what a valid token says.
type Identity struct {
	Issuer, Subject string
	// Name is the one that the player has at the issuer, or empty.
	Name     string
	IssuedAt time.Time
	Claims   map[string]any
}

// ErrNoKeys means that the issuer's keys cannot be fetched. Any other error of [Verifier.Verify] is the token's fault.
var ErrNoKeys = errors.New("cannot fetch the keys of jwt.issuer")

const (
	// leeway is how far the issuer's clock may differ from this machine's.
	leeway = 30 * time.Second
	// maxSubject is the length that OpenID allows.
	maxSubject = 255
)

// A verifier takes only one of these kinds, so a public key can never pass for a secret.
var (
	secretMethods = []string{"HS256", "HS384", "HS512"}
	publicMethods = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}
)

// Verifier checks tokens. It is safe for concurrent use.
type Verifier struct {
	config Config
	parser *jwt.Parser
	keys   *keyCache // nil if there are secrets
}

// New returns a verifier. It fetches nothing until it is given a token.
func New(config Config) *Verifier {
	v, methods := &Verifier{config: config}, secretMethods
	if len(config.Secrets) == 0 {
		v.keys, methods = newKeyCache(config), publicMethods
	}
	v.parser = jwt.NewParser(jwt.WithValidMethods(methods), jwt.WithIssuer(config.Issuer),
		jwt.WithAudience(config.Audience), jwt.WithExpirationRequired(), jwt.WithIssuedAt(), jwt.WithLeeway(leeway))
	return v
}

// Verify returns whose a token is. It may wait some seconds for the issuer's keys.
func (v *Verifier) Verify(ctx context.Context, token string) (Identity, error) {
	claims, err := v.parse(ctx, token)
	if err != nil {
		return Identity{}, err
	}
	subject, _ := claims.GetSubject()
	if subject == "" || len(subject) > maxSubject || strings.ContainsFunc(subject, unicode.IsControl) {
		return Identity{}, fmt.Errorf("its claim sub must be a text of 1 to %d bytes", maxSubject)
	}
	issued, _ := claims.GetIssuedAt()
	if issued == nil {
		return Identity{}, errors.New("it has no claim iat")
	}
	name, _ := claims[v.config.NameClaim].(string)
	// The library drops the fraction of a second, by which a token can show that it is later than a logout.
	seconds, _ := claims["iat"].(float64)
	return Identity{v.config.Issuer, subject, name, time.UnixMilli(int64(seconds * 1000)), claims}, nil
}

func (v *Verifier) parse(ctx context.Context, token string) (jwt.MapClaims, error) {
	began, claims := time.Now(), jwt.MapClaims{}
	asked := false // The token is well formed, and has a method that is taken.
	parseWith := func(fetchedAfter time.Time) error {
		_, err := v.parser.ParseWithClaims(token, claims, func(t *jwt.Token) (any, error) {
			asked = true
			return v.keysFor(ctx, t, fetchedAfter)
		})
		return err
	}
	err := parseWith(time.Time{})
	unknownKey := errors.Is(err, jwt.ErrTokenUnverifiable) || errors.Is(err, jwt.ErrTokenSignatureInvalid)
	if v.keys != nil && asked && unknownKey && !errors.Is(err, ErrNoKeys) { // The issuer may have a new key.
		err = parseWith(began)
	}
	return claims, err
}

// keysFor returns the keys that may have signed a token.
func (v *Verifier) keysFor(ctx context.Context, t *jwt.Token, fetchedAfter time.Time) (any, error) {
	var set jwt.VerificationKeySet
	if v.keys == nil {
		for _, secret := range v.config.Secrets {
			set.Keys = append(set.Keys, []byte(secret))
		}
		return set, nil
	}
	keys, err := v.keys.get(ctx, fetchedAfter)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoKeys, err)
	}
	id, _ := t.Header["kid"].(string)
	for _, key := range keys {
		if (id == "" || id == key.KeyID) && (key.Algorithm == "" || key.Algorithm == t.Method.Alg()) {
			set.Keys = append(set.Keys, key.Key)
		}
	}
	if len(set.Keys) == 0 {
		return nil, errors.New("the issuer has no such key")
	}
	return set, nil
}
