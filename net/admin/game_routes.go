package admin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/realmio"
)

// gameAPI passes requests on to the routes that a game's own code answers.
type gameAPI struct {
	*Config
	characters *characterAPI
}

// Pending answers a request that waits for its character to log in.
type Pending struct {
	Waiting bool `json:"waiting"`
}

func addGameAPI(config *Config, routes *router, characters *characterAPI) {
	a := &gameAPI{config, characters}
	call := submission[json.RawMessage, response]{prepare: a.prepare, answer: a.answer}
	submitRoute(routes, "GET /api/game/{route}", call)
	submitRoute(routes, "POST /api/game/{route}", call)
	submitRoute(routes, "POST /api/characters/{name}/game/{route}", call)
}

func (a *gameAPI) prepare(r *http.Request, body json.RawMessage) (op store.Submission, err error) {
	call := realmio.RouteCall{
		Request: keyHashOf(r), Route: content.Key(r.PathValue("route")), Method: http.MethodGet,
		Caller: callerOf(r).name, Query: realmio.RouteQuery(r.URL.Query()), Body: string(body),
	}
	if r.Method == http.MethodPost { // and not HEAD
		call.Method = r.Method
	}
	switch {
	case call.Route == "" || len(call.Route) > game.MaxName:
		return op, refuse(http.StatusNotFound, "the name of a route has 1 to %d bytes", game.MaxName)
	case len(call.Query) > maxBody || !utf8.Valid(body):
		return op, refuse(http.StatusBadRequest, "the query and the body must each be UTF-8 of at most %d bytes", maxBody)
	}
	op.Message = call
	if r.PathValue("name") != "" {
		c, err := a.characters.lookUp(r)
		op.For.Character = c.ID
		return op, err
	}
	return op, nil
}

// answer waits for the commit that has the handler's effects and its answer.
func (a *gameAPI) answer(r *http.Request, _ json.RawMessage, outcome realmio.Outcome) (response, error) {
	if err := refusalOf(r, outcome); err != nil {
		return response{}, err
	}
	var (
		row      store.AdminRequest
		offline  bool
		notFound error
	)
	if r.PathValue("name") != "" {
		var c Character
		c, notFound = a.characters.inspect(r)
		offline = !c.Online
	}
	err := await(r.Context(), func() (ended bool, err error) {
		row, err = a.Store.AdminRequests.Find(r.Context(), keyHashOf(r))
		return offline || row.RouteAnswer.Status != 0 || row.Answer != "", err
	})
	switch {
	case err != nil:
		return response{}, errUnfinished
	case row.Answer != "": // A repeat has saved it meanwhile, so that one is sent, and not this.
		return responseOf(nothing{}, nil), nil
	case row.RouteAnswer.Status == 0 && notFound != nil:
		return response{}, notFound
	case row.RouteAnswer.Status == 0:
		pending := responseOf(Pending{true}, nil)
		pending.Status, pending.outcome = http.StatusAccepted, errors.New("ok, but it waits for a login")
		return pending, nil
	}
	return responseOfGame(row.RouteAnswer), nil
}

// responseOfGame gives a refusal whose body is text, or nothing, the form that the API's own have.
func responseOfGame(answer realmio.RouteAnswer) response {
	whole := response{Status: answer.Status, Body: json.RawMessage(cmp.Or(answer.Body, "{}"))}
	if answer.Status < http.StatusBadRequest {
		return whole
	}
	whole.outcome = fmt.Errorf("the game has answered %d", answer.Status)
	if message := whole.outcome.Error(); answer.Body == "" || json.Unmarshal(whole.Body, &message) == nil {
		return responseOf(nil, &Error{answer.Status, message})
	}
	return whole
}
