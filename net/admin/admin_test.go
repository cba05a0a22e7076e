package admin

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"go.uber.org/zap"
)

// The reload of a large world is such a request.
func TestARequestThatOutlastsTheServersLimitIsAnswered(t *testing.T) {
	const limit = 20 * time.Millisecond
	a := newRouter(&Config{Log: zap.NewNop()})
	route(a, "GET /api/status", func(*http.Request, nothing) (string, error) {
		time.Sleep(5 * limit)
		return "done", nil
	})
	server := httptest.NewUnstartedServer(a.mux)
	server.Config.WriteTimeout = limit
	server.Start()
	defer server.Close()

	var got string
	err := (Client{Address: server.URL}).Call(t.Context(), http.MethodGet, "status", nil, &got)
	if err != nil || got != "done" {
		t.Errorf("the answer is %q, %v; want done", got, err)
	}
}
