package jwtlogin

import (
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"
)

const issuer = "https://site.test"

// provider is an OpenID provider in memory, which takes the place of a verifier's network.
type provider struct {
	issuer, keysURL string
	published       []string
	status          int
	fetches         atomic.Int32
}

func keyNamed(id string) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed([]byte(strings.Repeat(id, ed25519.SeedSize)))
}

func (p *provider) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.Header().Set("Location", issuer+"/elsewhere")
	w.WriteHeader(p.status)
	keys := []any{map[string]string{"kty": "of the future"}}
	for _, id := range p.published {
		keys = append(keys, jose.JSONWebKey{Key: keyNamed(id).Public(), KeyID: id})
	}
	if r.URL.Path != "/keys" {
		p.fetches.Add(1)
	}
	err := json.NewEncoder(w).Encode(map[string]any{"issuer": p.issuer, "jwks_uri": p.keysURL, "keys": keys})
	return w.Result(), err
}

func newProvider() (*provider, *Verifier) {
	p := &provider{issuer: issuer, keysURL: issuer + "/keys", published: []string{"a"}, status: http.StatusOK}
	v := New(Config{Issuer: issuer, Audience: "game", NameClaim: "nick"})
	v.keys.client.Transport = p
	return p, v
}

func sign(method jwt.SigningMethod, id string, key any, changes jwt.MapClaims) string {
	now := time.Now().Unix()
	claims := jwt.MapClaims{"iss": issuer, "aud": "game", "sub": "7", "nick": "Ada", "iat": now, "exp": now + 60}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(method, claims)
	token.Header["kid"] = id
	text, err := token.SignedString(key)
	if err != nil {
		panic(err)
	}
	return text
}

func signedBy(id string, changes jwt.MapClaims) string {
	return sign(jwt.SigningMethodEdDSA, id, keyNamed(id), changes)
}

// expect checks that a token is refused with some words, or with "" that it is taken.
func expect(t *testing.T, v *Verifier, token, want string) {
	t.Helper()
	got, err := v.Verify(t.Context(), token)
	if want == "" && (err != nil || got.Subject != "7" || got.Name != "Ada") {
		t.Errorf("got %+v and %v, want Ada", got, err)
	} else if want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestEachClaimAndTheSignatureAreChecked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, v := newProvider()
		now := time.Now().Unix()
		for token, want := range map[string]string{
			signedBy("a", nil): "",
			signedBy("a", jwt.MapClaims{"aud": []string{"shop", "game"}}):                    "",
			signedBy("a", jwt.MapClaims{"aud": "shop"}):                                      "invalid audience",
			signedBy("a", jwt.MapClaims{"aud": nil}):                                         "aud claim is required",
			signedBy("a", jwt.MapClaims{"iss": "another"}):                                   "invalid issuer",
			signedBy("a", jwt.MapClaims{"exp": now - 60}):                                    "expired",
			signedBy("a", jwt.MapClaims{"exp": nil}):                                         "exp claim is required",
			signedBy("a", jwt.MapClaims{"nbf": now + 60}):                                    "not valid yet",
			signedBy("a", jwt.MapClaims{"iat": now + 60}):                                    "before issued",
			signedBy("a", jwt.MapClaims{"iat": nil}):                                         "no claim iat",
			signedBy("a", jwt.MapClaims{"sub": 7}):                                           "claim sub",
			signedBy("a", jwt.MapClaims{"sub": "a\x00"}):                                     "claim sub",
			signedBy("b", nil):                                                               "no such key",
			sign(jwt.SigningMethodEdDSA, "a", keyNamed("b"), nil):                            "signature is invalid",
			sign(jwt.SigningMethodNone, "a", jwt.UnsafeAllowNoneSignatureType, nil):          "method none",
			sign(jwt.SigningMethodHS256, "a", []byte(keyNamed("a")[ed25519.SeedSize:]), nil): "method HS256",
			"": "malformed",
		} {
			expect(t, v, token, want)
		}
	})
}

func TestSecretsRotate(t *testing.T) {
	v := New(Config{Issuer: issuer, Audience: "game", NameClaim: "nick", Secrets: []string{"new", "old"}})
	for secret, want := range map[string]string{"new": "", "old": "", "older": "signature is invalid"} {
		expect(t, v, sign(jwt.SigningMethodHS256, "", []byte(secret), nil), want)
	}
	expect(t, v, signedBy("a", nil), "method EdDSA")
}

func TestKeysRotateAndOutlastAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, v := newProvider()
		expect(t, v, signedBy("a", nil), "")
		p.published = []string{"a", "b"}
		time.Sleep(time.Millisecond)
		expect(t, v, signedBy("b", nil), "")
		p.published = []string{"b"}
		expect(t, v, signedBy("a", nil), "")
		if got := p.fetches.Load(); got != 2 {
			t.Errorf("it fetched %d times, want once for each new key", got)
		}
		time.Sleep(keyLife + time.Second)
		p.status = http.StatusBadGateway
		expect(t, v, signedBy("b", nil), "")
		p.status = http.StatusOK
		time.Sleep(outagePause + time.Second)
		expect(t, v, signedBy("a", nil), "no such key")
		p.status = http.StatusBadGateway
		time.Sleep(outageLife + time.Second)
		if _, err := v.Verify(t.Context(), signedBy("b", nil)); !errors.Is(err, ErrNoKeys) {
			t.Errorf("after a long outage it gave %v", err)
		}
	})
}

func TestUnknownKeysShareAFetch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, v := newProvider()
		expect(t, v, signedBy("a", nil), "")
		time.Sleep(time.Millisecond)
		var logins sync.WaitGroup
		for range 20 {
			logins.Go(func() { expect(t, v, signedBy("z", nil), "no such key") })
		}
		logins.Wait()
		if got := p.fetches.Load(); got != 2 {
			t.Errorf("it fetched %d times, want 2", got)
		}
	})
}

func TestAProviderMustBeWhatItWasSaidToBe(t *testing.T) {
	for want, change := range map[string]func(*provider){
		"must match exactly":      func(p *provider) { p.issuer += "/" },
		"must be an https:// URL": func(p *provider) { p.keysURL = "http://site.test/keys" },
		"answered 302":            func(p *provider) { p.status = http.StatusFound },
	} {
		p, v := newProvider()
		change(p)
		expect(t, v, signedBy("a", nil), want)
	}
}
