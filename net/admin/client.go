package admin

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/content"
)

// reloadTimeout is far more than every node needs to load the largest world.
const reloadTimeout = 10 * time.Minute

// Client calls the API at an address.
type Client struct {
	// Address is HOST:PORT, or a URL that starts with http:// or https://.
	Address, Token string
	// TLS, if set, says whom to trust in place of the system's authorities.
	TLS *tls.Config
	// Warnings, if set, gets a line when an answer lacks the part of some node.
	Warnings io.Writer
	// Key, if set, is sent as the Idempotency-Key.
	Key string
}

// URL returns the address with its scheme.
func (c Client) URL() string {
	if strings.Contains(c.Address, "://") {
		return strings.TrimSuffix(c.Address, "/")
	}
	return "http://" + c.Address
}

// Call sends in, unless it is nil, to a path under /api, and decodes the answer
// into out. A refusal is an [*Error].
func (c Client) Call(ctx context.Context, method, path string, in, out any) error {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL()+"/api/"+path, &body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	if c.Key != "" {
		request.Header.Set(keyHeader, c.Key)
	}
	timeout := 3 * requestTimeout
	if path == "reload" {
		timeout = reloadTimeout
	}
	// It ignores any proxy in the environment, which would be shown the token.
	direct := &http.Client{
		Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: c.TLS}, Timeout: timeout,
	}
	response, err := direct.Do(request)
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	if err != nil {
		return fmt.Errorf("cannot reach the admin API at %s: %w", c.Address, err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		refusal := &Error{
			response.StatusCode, fmt.Sprintf("the admin API at %s answered %s", c.Address, response.Status),
		}
		_ = json.NewDecoder(response.Body).Decode(refusal) // without a message of its own, that one serves
		return refusal
	}
	if warning := response.Header.Get(warningHeader); warning != "" && c.Warnings != nil {
		fmt.Fprintln(c.Warnings, "This is not the whole realm:", content.Printable(warning))
	}
	return json.NewDecoder(response.Body).Decode(out)
}

// Status returns the server's state.
func (c Client) Status(ctx context.Context) (status Status, err error) {
	err = c.Call(ctx, http.MethodGet, "status", nil, &status)
	return status, err
}

// Size returns a map's settings.
func (c Client) Size(ctx context.Context, area string) (size roster.Size, err error) {
	err = c.Call(ctx, http.MethodGet, "maps/"+url.PathEscape(area)+"/shards", nil, &size)
	return size, err
}

// Resize changes a map's settings until the next reload.
func (c Client) Resize(ctx context.Context, area string, to roster.Size) error {
	return c.Call(ctx, http.MethodPut, "maps/"+url.PathEscape(area)+"/shards", to, &to)
}
