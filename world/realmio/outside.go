package realmio

import "encoding/json"

// Gift is both the operation that gives a character something, and its delivery. The operation's outcome has the id
// of that delivery.
type Gift struct {
	Item  string
	Count int64
	// Edition is that of the world in which the item had this name.
	Edition int
}

// Kind implements [Message].
func (Gift) Kind() string { return "gift" }

// RouteCall is both the operation that calls one of a game's own admin routes, and its delivery.
type RouteCall struct {
	// Request names the admin request that waits for the answer.
	Request       string
	Route, Method string
	// Caller is the name of the token.
	Caller string
	// Query and Body are JSON. Body may be empty.
	Query, Body string
}

// Kind implements [Message].
func (RouteCall) Kind() string { return "route_call" }

// RouteQuery returns the first value of each parameter of a URL, as a [RouteCall] has them.
func RouteQuery(parameters map[string][]string) string {
	first := map[string]string{}
	for name, values := range parameters {
		first[name] = values[0]
	}
	text, _ := json.Marshal(first) // any text can be JSON
	return string(text)
}

// RouteAnswer is the operation that a zone commits with the effects of a [RouteCall].
type RouteAnswer struct {
	Request string `json:",omitempty"`
	Status  int
	// Body is JSON, or empty.
	Body string
}

// Kind implements [Message].
func (RouteAnswer) Kind() string { return "route_answer" }

// HTTPRequest is the operation that queues a request to another server.
type HTTPRequest struct {
	Method, URL string
	// Headers has its names in lower case.
	Headers map[string]string `json:",omitempty"`
	Body    string            `json:",omitempty"`
	Reply   Reply
}

// Kind implements [Message].
func (HTTPRequest) Kind() string { return "http_request" }

// HTTPResponse is both the operation that ends an [HTTPRequest], and the delivery of its reply.
type HTTPResponse struct {
	Reply Reply
	// Failure is set if there is no response.
	Failure Refusal `json:",omitempty"`
	Status  int     `json:",omitempty"`
	// Headers has its names in lower case.
	Headers map[string]string `json:",omitempty"`
	Body    string            `json:",omitempty"`
}

// Kind implements [Message].
func (HTTPResponse) Kind() string { return "http_response" }

// These and [Busy] are why an [HTTPRequest] may have no response.
const (
	OriginNotAllowed Refusal = "origin_not_allowed"
	TooManyRedirects Refusal = "too_many_redirects"
	ResponseTooLarge Refusal = "too_large"
	TimedOut         Refusal = "timeout"
	Unreachable      Refusal = "unreachable"
	// Interrupted means that a server stopped during each try.
	Interrupted Refusal = "interrupted"
)
