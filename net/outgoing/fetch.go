package outgoing

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/realmio"
)

const (
	// A response may have so many bytes in its body, once that is decompressed, and in its headers.
	maxBody, maxHeaders = 32 << 10, 16 << 10
	maxRedirects        = 5
)

// newTransport ignores any proxy in the environment, so that a request goes to its origin and to no other server.
// It keeps no connection, as net/http repeats a request with an Idempotency-Key that fails on one that it has kept.
func newTransport() *http.Transport {
	return &http.Transport{MaxResponseHeaderBytes: maxHeaders, DisableKeepAlives: true}
}

// fetch makes one request, and follows its redirects. Its error is for the log, and never has the whole URL.
func (s Settings) fetch(
	ctx context.Context, transport http.RoundTripper, queued store.QueuedRequest,
) (realmio.HTTPResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	response, err := s.exchange(ctx, transport, queued)
	if err == nil {
		return response, nil
	}
	failure := realmio.Unreachable
	if !errors.As(err, &failure) && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		failure = realmio.TimedOut
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return realmio.HTTPResponse{Failure: failure}, err
}

func (s Settings) exchange(
	ctx context.Context, transport http.RoundTripper, queued store.QueuedRequest,
) (out realmio.HTTPResponse, err error) {
	request, err := http.NewRequestWithContext(ctx, queued.Method, queued.URL, strings.NewReader(queued.Body))
	if err != nil {
		return out, err
	}
	if !s.allows(request.URL) {
		return out, realmio.OriginNotAllowed
	}
	request.Header = ownHeaders(queued.Key)
	for name, value := range queued.Headers {
		request.Header.Set(name, value)
	}
	check := func(next *http.Request, earlier []*http.Request) error {
		return s.checkRedirect(next, earlier, queued.Key)
	}
	response, err := (&http.Client{Transport: transport, CheckRedirect: check}).Do(request)
	if err != nil {
		return out, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBody+1))
	if err != nil {
		return out, err
	} else if len(body) > maxBody {
		return out, realmio.ResponseTooLarge
	}
	out.Status, out.Body = response.StatusCode, strings.ToValidUTF8(string(body), "?")
	out.Headers = map[string]string{}
	for name, values := range response.Header {
		out.Headers[strings.ToLower(name)] = values[0]
	}
	return out, nil
}

// checkRedirect keeps a script's headers, any of which may hold a key, from an origin that they were not meant for.
func (s Settings) checkRedirect(next *http.Request, earlier []*http.Request, key string) error {
	if !s.allows(next.URL) {
		return realmio.OriginNotAllowed
	} else if len(earlier) > maxRedirects {
		return realmio.TooManyRedirects
	}
	if originOf(next.URL) != originOf(earlier[0].URL) {
		contentType := next.Header["Content-Type"]
		next.Header = ownHeaders(key)
		next.Header["Content-Type"] = contentType
	}
	return nil
}

// ownHeaders returns the headers that a request has if its script sets none.
func ownHeaders(key string) http.Header {
	return http.Header{"User-Agent": {"Tickhold"}, "Idempotency-Key": {key}}
}
