package admin

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// response is the whole answer to a request. Its exported fields are what a repeat gets.
type response struct {
	Status  int
	Body    json.RawMessage
	Warning string `json:",omitempty"`
	// Path is the request's as it was logged. A deletion takes the name out of it, and a repeat must not put that back.
	Path string `json:",omitempty"`

	// outcome is what the staff's log is to say in place of "ok".
	outcome error
	repeat  bool
}

// responseOf makes a response of what a route has returned.
func responseOf(body any, err error) response {
	answer := response{Status: http.StatusOK, outcome: err}
	if missing, ok := errors.AsType[incomplete](err); ok {
		answer.Warning, answer.outcome = missing.Error(), fmt.Errorf("ok, but %w", missing)
	} else if refusal, ok := errors.AsType[*Error](err); ok {
		answer.Status, body = refusal.Status, refusal
	} else if err != nil {
		answer.Status, body = http.StatusServiceUnavailable, Error{Message: "the realm did not answer: " + err.Error()}
	} else if whole, ok := body.(response); ok {
		return whole
	}
	if answer.Body, err = json.Marshal(body); err != nil {
		return responseOf(nil, refuse(http.StatusInternalServerError, "the answer cannot be written: %v", err))
	}
	return answer
}

func (a response) write(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(requestTimeout)) // as in serve
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	if a.Warning != "" {
		w.Header().Set(warningHeader, a.Warning)
	}
	if a.repeat {
		w.Header().Set(repeatHeader, "true")
	}
	w.WriteHeader(a.Status)
	_, _ = fmt.Fprintf(w, "%s\n", a.Body) // it fails only if the client has gone
}

func respond(w http.ResponseWriter, body any, err error) { responseOf(body, err).write(w) }
