package jwtlogin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const (
	// keyLife is how long a key that the issuer has withdrawn may still be taken. While the issuer does not answer, its
	// last keys serve for up to outageLife, and it is asked again after outagePause.
	keyLife, outageLife, outagePause = 5 * time.Minute, time.Hour, 30 * time.Second
	// fetchPause is the least time between two fetches, however many tokens name keys that are not known.
	fetchPause   = time.Second
	fetchTimeout = 5 * time.Second
	maxDocument  = 1 << 20
)

// CheckURL returns an error unless keys can be fetched from an address without anyone changing them on the way.
func CheckURL(address string) error {
	u, err := url.Parse(address)
	if err == nil && u.Hostname() != "" {
		local := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
		if u.Scheme == "https" || u.Scheme == "http" && local {
			return nil
		}
	}
	return fmt.Errorf("must be an https:// URL, or an http:// URL on loopback, not %q", address)
}

// keyCache has an issuer's public keys.
type keyCache struct {
	config   Config
	client   *http.Client
	latest   atomic.Pointer[fetched]
	fetching chan struct{} // holds a value while a fetch is under way
}

// fetched is the outcome of a fetch. One that has failed has the keys of the one before.
type fetched struct {
	began, ended time.Time
	err          error
	keys         []jose.JSONWebKey
	keysAt       time.Time
}

func newKeyCache(config Config) *keyCache {
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c := &keyCache{config: config, client: &http.Client{CheckRedirect: noRedirects}, fetching: make(chan struct{}, 1)}
	c.latest.Store(new(fetched))
	return c
}

// get returns the keys as they were after a time, or with the zero time any that are recent.
func (c *keyCache) get(ctx context.Context, after time.Time) ([]jose.JSONWebKey, error) {
	if !after.IsZero() {
		f := c.fetchAfter(ctx, after)
		return f.keys, f.err
	}
	f := c.latest.Load()
	if age := time.Since(f.keysAt); age > outageLife || age > keyLife && time.Since(f.ended) > outagePause {
		f = c.fetchAfter(ctx, time.Now())
	}
	if time.Since(f.keysAt) > outageLife {
		return nil, f.err
	}
	return f.keys, nil
}

// fetchAfter returns a fetch that began after a time, or that has failed since. Callers who wait together share one.
func (c *keyCache) fetchAfter(ctx context.Context, after time.Time) *fetched {
	c.fetching <- struct{}{}
	defer func() { <-c.fetching }()
	last := c.latest.Load()
	if !last.began.Before(after) || last.err != nil && !last.ended.Before(after) {
		return last
	}
	select {
	case <-ctx.Done():
	case <-time.After(fetchPause - time.Since(last.ended)):
	}
	next := &fetched{began: time.Now(), keys: last.keys, keysAt: last.keysAt}
	keys, err := c.fetch(ctx)
	if err == nil {
		next.keys, next.keysAt = keys, next.began
	}
	next.ended, next.err = time.Now(), err
	c.latest.Store(next)
	return next
}

func (c *keyCache) fetch(ctx context.Context) (keys []jose.JSONWebKey, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	address := c.config.KeysURL
	if address == "" {
		if address, err = c.discover(ctx); err != nil {
			return nil, err
		}
	}
	var set struct{ Keys []json.RawMessage }
	if err := c.read(ctx, address, &set); err != nil {
		return nil, err
	}
	if set.Keys == nil {
		return nil, errors.New(address + " is not a JSON Web Key Set")
	}
	for _, text := range set.Keys {
		var key jose.JSONWebKey // One of a kind that is not known must not spoil the others.
		if err := key.UnmarshalJSON(text); err == nil && key.IsPublic() && key.Use != "enc" {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// discover returns where the issuer's OpenID configuration says that its keys are.
func (c *keyCache) discover(ctx context.Context) (string, error) {
	var provider struct {
		Issuer  string `json:"issuer"`
		KeysURL string `json:"jwks_uri"`
	}
	address := strings.TrimSuffix(c.config.Issuer, "/") + "/.well-known/openid-configuration"
	if err := c.read(ctx, address, &provider); err != nil {
		return "", err
	}
	if provider.Issuer != c.config.Issuer {
		return "", fmt.Errorf("%s names the issuer %q, which jwt.issuer must match exactly", address, provider.Issuer)
	}
	if err := CheckURL(provider.KeysURL); err != nil {
		return "", fmt.Errorf("the jwks_uri in %s %w", address, err)
	}
	return provider.KeysURL, nil
}

func (c *keyCache) read(ctx context.Context, address string, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := c.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", address, response.Status)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxDocument)).Decode(into); err != nil {
		return fmt.Errorf("%s is not JSON of at most %d MiB: %w", address, maxDocument>>20, err)
	}
	return nil
}
