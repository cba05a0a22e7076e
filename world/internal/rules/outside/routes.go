package outside

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/realm"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/suggest"
)

// These are HTTP's, which a zone has no other use for.
const (
	statusOK          = 200
	statusBadRequest  = 400
	statusNotFound    = 404
	statusConflict    = 409
	statusServerError = 500
)

// answerRoute puts a call off while the database is behind, or a handler would take that for a reason to refuse it.
func (o *outside) answerRoute(e *entity.Entity, call realmio.RouteCall) (done bool) {
	if o.realm.CheckRoom() != zone.Accepted {
		return false
	}
	answer := o.runRoute(e, call)
	answer.Request = call.Request
	// The handlers have run, so the answer is saved even if they have taken the step's last room for operations.
	undo.Append(o.z.Undo, &o.z.Out.Outbox.Operations, realmio.Operation{Payload: realmio.Pack(answer)})
	return true
}

func (o *outside) runRoute(e *entity.Entity, call realmio.RouteCall) realmio.RouteAnswer {
	request := event.Route{
		ID: realm.IDOf(e), Name: call.Route, Method: call.Method, Caller: call.Caller,
		Query: json.RawMessage(call.Query), Body: json.RawMessage(call.Body),
	}
	if topic := request.Topic(); !o.z.Handlers.Handles(topic) {
		hint := suggest.Hint(call.Route, o.z.Handlers.Subjects(topic.Name))
		return refuse(statusNotFound, "the game has no route %q%s", call.Route, hint)
	}
	if _, ok := script.ParseJSON(call.Body); !ok {
		return refuse(statusBadRequest, "the body is nested too deeply, or has a number that is too large")
	}
	request, refusal := dispatch.RequestOrUndo(o.z.Handlers, request, func(r event.Route) bool {
		return r.Method == "GET" || r.Answer.Status >= statusBadRequest
	})
	switch {
	case refusal.Reason == proto.Reason_SCRIPT_ERROR:
		return refuse(statusServerError, "nothing was done, as the route's handler has failed; the server's log says why")
	case refusal != zone.Accepted:
		return refuse(statusConflict, "the game has refused it: %s", refusal.Reason.Label())
	}
	return realmio.RouteAnswer{Status: cmp.Or(request.Answer.Status, statusOK), Body: string(request.Answer.Body)}
}

func refuse(status int, format string, args ...any) realmio.RouteAnswer {
	text, _ := json.Marshal(fmt.Sprintf(format, args...)) // any text can be JSON
	return realmio.RouteAnswer{Status: status, Body: string(text)}
}
