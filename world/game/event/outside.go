package event

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// MaxRouteBody is the most bytes in the body of the answer to a [Route].
const MaxRouteBody = 8 << 10

// Route is a request to one of the game's own routes of the admin API. Its subject is the route's Name. Its handlers
// are one transaction, which is saved in the same commit as the answer. That of a GET is always undone.
type Route struct {
	// ID is the character that the path names, or 0.
	ID   ID     `lua:"id"`
	Name string `lua:"name"`
	// Method is "GET" or "POST".
	Method string `lua:"method"`
	// Caller is the name of the token, or "admin" or "dashboard".
	Caller string `lua:"caller"`
	// Query is an object with the first value of each parameter.
	Query json.RawMessage `lua:"query"`
	Body  json.RawMessage `lua:"body"`

	Answer RouteAnswer
}

// RouteAnswer is what the caller of a [Route] gets.
type RouteAnswer struct {
	// Status is 200, for which 0 stands too, or 201. One from 400 to 499 undoes all that the handlers have done.
	Status int             `json:"status"`
	Body   json.RawMessage `json:"body"`
}

// Topic implements [Event].
func (e Route) Topic() Topic { return Topic{"route", e.Name, HasSubject | HasAnswer | Refusable} }

// CheckAnswer returns what is wrong with the answer, or nil.
func (e *Route) CheckAnswer() error {
	switch status, body := e.Answer.Status, e.Answer.Body; {
	case status != 0 && status != 200 && status != 201 && status/100 != 4:
		return fmt.Errorf("the status must be 200, 201 or from 400 to 499, not %d", status)
	case len(body) > MaxRouteBody || len(body) > 0 && (!json.Valid(body) || !utf8.Valid(body)):
		return fmt.Errorf("the body must be JSON of at most %d bytes", MaxRouteBody)
	}
	return nil
}

// TakeAnswer implements [Answerable].
func (e *Route) TakeAnswer(answer json.RawMessage) (wanted string) {
	decoder := json.NewDecoder(bytes.NewReader(answer))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&e.Answer) != nil || e.CheckAnswer() != nil {
		return fmt.Sprintf("false, or {status = 200, 201 or 400 to 499, body = data of at most %d bytes}", MaxRouteBody)
	}
	return ""
}

// HTTPResponse is the end of a request to another server. Its subject is the Name that the request gave. It succeeds
// exactly once, as a [RealmResult] does.
type HTTPResponse struct {
	// ID is the character that it is for, or 0 for the realm.
	ID   ID              `lua:"id"`
	Name string          `lua:"name"`
	Data json.RawMessage `lua:"data"`
	// OK is whether the status is from 200 to 299. Failure says why there is no response, and the status is then 0.
	OK      bool   `lua:"ok"`
	Failure string `lua:"failure"`
	Status  int    `lua:"status"`
	// Headers has the first value of each, by its name in lower case, in the order of those.
	Headers []Property `lua:"headers"`
	// JSON is the body again, if that is JSON.
	Body string          `lua:"body"`
	JSON json.RawMessage `lua:"json"`
}

// Topic implements [Event].
func (e HTTPResponse) Topic() Topic { return Topic{"http_response", e.Name, HasSubject | Refusable} }
