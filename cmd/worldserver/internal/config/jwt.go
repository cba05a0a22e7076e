package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"

	netserver "github.com/tickhold/tickhold/net/server"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// JWT is the table [jwt].
type JWT struct {
	Issuer    string `toml:"issuer" doc:"The iss claim of accepted JWTs, such as an OpenID provider's URL. If empty, JWT logins are off."`
	Audience  string `toml:"audience" doc:"What the aud claim must contain. For OpenID it is the client id."`
	KeysURL   string `toml:"keys_url" doc:"The URL of the issuer's JSON Web Key Set. If empty, its OpenID configuration is used."`
	Secret    string `toml:"secret,omitempty" doc:"A secret that the issuer signs with, in place of public keys."`
	OldSecret string `toml:"old_secret,omitempty" doc:"The previous secret, which is still accepted while you change secrets."`
	NameClaim string `toml:"name_claim" doc:"The claim that names a new account."`
	LoginURL  string `toml:"login_url" doc:"The page that gives players a JWT. The game's page has a link to it."`
}

// minJWTSecret is the size of the hash of HS256, in bytes, which its standard requires of a secret.
const minJWTSecret = 32

// Secrets lists those that are set.
func (j JWT) Secrets() []string {
	return slices.DeleteFunc([]string{j.Secret, j.OldSecret}, func(secret string) bool { return secret == "" })
}

// checkKeys finds the mistakes that one key shows by itself.
func (j JWT) checkKeys(fault func(path tomlfile.Path, format string, args ...any)) {
	if err := netserver.CheckKeysURL(j.KeysURL); j.KeysURL != "" && err != nil {
		fault(tomlfile.Path{"jwt", "keys_url"}, "%v", err)
	}
	for _, secret := range [][2]string{{"secret", j.Secret}, {"old_secret", j.OldSecret}} {
		if secret[1] != "" && len(secret[1]) < minJWTSecret {
			fault(tomlfile.Path{"jwt", secret[0]}, "must have at least %d characters", minJWTSecret)
		}
	}
	u, err := url.Parse(j.LoginURL)
	if j.LoginURL != "" && (err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http") {
		fault(tomlfile.Path{"jwt", "login_url"}, `must be a URL such as "https://example.com/play", not %q`, j.LoginURL)
	}
}

// check finds the mistakes between keys, which may come from different sources.
func (j JWT) check() error {
	switch discovers := j.Secret == "" && j.KeysURL == ""; {
	case j == JWT{NameClaim: j.NameClaim}:
	case j.Issuer == "" || j.Audience == "":
		return errors.New("to log in with JWTs, set both jwt.issuer and jwt.audience")
	case j.Secret != "" && j.KeysURL != "":
		return errors.New("only one of jwt.secret and jwt.keys_url may be set")
	case j.OldSecret != "" && j.Secret == "":
		return errors.New("jwt.old_secret needs jwt.secret")
	case discovers && netserver.CheckKeysURL(j.Issuer) != nil:
		return fmt.Errorf("with neither jwt.secret nor jwt.keys_url, jwt.issuer %w", netserver.CheckKeysURL(j.Issuer))
	}
	return nil
}
