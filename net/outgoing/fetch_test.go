package outgoing

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/realmio"
)

func serve(t *testing.T, handle http.HandlerFunc) string {
	s := httptest.NewServer(handle)
	t.Cleanup(s.Close)
	return s.URL
}

func site(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/to":
		http.Redirect(w, r, r.URL.Query().Get("url"), http.StatusTemporaryRedirect)
	case "/loop":
		http.Redirect(w, r, "/loop", http.StatusFound)
	case "/stall":
		_, _ = io.Copy(io.Discard, r.Body) // or the server does not notice that the client has gone
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	case "/packed":
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = packed.Write(make([]byte, maxBody+1))
		_ = packed.Close()
	case "/broken":
		panic(http.ErrAbortHandler)
	default:
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, r.Method, " ", r.Header.Get("Idempotency-Key"), " [", r.Header.Get("X-Key"), r.Referer(), "] ",
			string(body))
	}
}

func TestRequestsKeepToTheListedOriginsAndTheLimits(t *testing.T) {
	var strays atomic.Int32
	first, second := serve(t, site), serve(t, site)
	unlisted := serve(t, func(http.ResponseWriter, *http.Request) { strays.Add(1) })
	untrusted := httptest.NewTLSServer(http.HandlerFunc(site))
	defer untrusted.Close()
	transport := newTransport()
	post := func(s Settings, to string) string {
		headers := map[string]string{"x-key": "k", "idempotency-key": "own"}
		request := realmio.HTTPRequest{Method: "POST", URL: to, Headers: headers, Body: "hi"}
		response, err := s.fetch(t.Context(), transport, store.QueuedRequest{HTTPRequest: request, Key: "K"})
		if err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("the error for the log has the URL: %v", err)
		}
		return string(response.Failure) + response.Body
	}
	listed := Settings{Origins: []string{first, second + "/", untrusted.URL}, Timeout: time.Minute}
	for to, want := range map[string]string{
		first:                         "POST own [k] hi",
		first + "/to?url=" + second:   "POST K [] hi",
		unlisted:                      "origin_not_allowed",
		first + "/to?url=" + unlisted: "origin_not_allowed",
		first + "/to?url=" + second + "/to%3Furl=" + unlisted: "origin_not_allowed",
		first + "/loop":          "too_many_redirects",
		first + "/packed":        "too_large",
		first + "/broken?secret": "unreachable",
		untrusted.URL:            "unreachable",
	} {
		if got := post(listed, to); got != want {
			t.Errorf("%s gave %q, want %q", to, got, want)
		}
	}
	listed.Timeout = 50 * time.Millisecond
	if got := post(listed, first+"/stall"); got != "timeout" {
		t.Errorf("a body that never ends gave %q", got)
	}
	if got := post(Settings{Timeout: time.Minute}, unlisted); got != "origin_not_allowed" || strays.Load() != 0 {
		t.Errorf("no origins gave %q, and %d requests went astray", got, strays.Load())
	}
}

func TestARequestThatFailsIsNotRetried(t *testing.T) {
	var tries atomic.Int32
	origin := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/broken" {
			tries.Add(1)
		}
		site(w, r)
	})
	s, transport := Settings{Origins: []string{origin}, Timeout: time.Minute}, newTransport()
	for _, path := range []string{"/", "/broken"} {
		request := realmio.HTTPRequest{Method: "POST", URL: origin + path, Body: "hi"}
		_, _ = s.fetch(t.Context(), transport, store.QueuedRequest{HTTPRequest: request, Key: "K"})
	}
	if tries.Load() != 1 {
		t.Errorf("it was made %d times", tries.Load())
	}
}

// This only compares text.
func TestAnOriginIsASchemeAHostAndAPort(t *testing.T) {
	s := Settings{Origins: []string{"https://Example.com", "https://site.example"}}
	for text, want := range map[string]bool{
		"https://example.com/a?b": true, "HTTPS://EXAMPLE.com:443": true, "http://example.com": false,
		"http://example.com:443": false, "https://example.com:444": false, "https://a.example.com": false,
		"https://example.com.example.org": false, "https://example.com@example.org": false,
		"https://SITE.example": true, "https://s\u0130te.example": false,
	} {
		if u, _ := url.Parse(text); s.allows(u) != want {
			t.Errorf("%s is allowed: %t", text, !want)
		}
	}
	for text, want := range map[string]bool{
		"https://example.com": true, "http://example.com:8080/": true, "*": false, "example.com": false,
		"https://*.example.com": false, "https://example.com/hooks": false, "ftp://example.com:21": false,
		"https://me@example.com": false, "https://example.com:99999": false, "https://": false,
	} {
		if err := CheckOrigin(text); (err == nil) != want {
			t.Errorf("the origin %s gave %v", text, err)
		}
	}
}
