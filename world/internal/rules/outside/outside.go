// Package outside acts on what is delivered from beyond the realm: gifts, calls of a game's own admin routes, and the
// responses to its HTTP requests.
package outside

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/realm"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
)

type outside struct {
	z     *rules.Zone
	realm *realm.Rules
	items *items.Rules
}

// Register adds those deliveries to a zone.
func Register(z *rules.Zone, shared *realm.Rules, items *items.Rules) {
	o := &outside{z, shared, items}
	realm.Handle(shared, o.receiveGift)
	realm.Handle(shared, o.answerRoute)
	realm.Handle(shared, o.raiseResponse)
}

func (o *outside) fault(format string, args ...any) {
	o.z.Handlers.Log.Fault(dispatch.Fault{File: "realm", Message: fmt.Sprintf(format, args...)})
}

func (o *outside) raiseResponse(e *entity.Entity, r realmio.HTTPResponse) (done bool) {
	response := event.HTTPResponse{
		ID: realm.IDOf(e), Name: r.Reply.Event, Data: json.RawMessage(r.Reply.Data),
		OK: r.Status/100 == 2, Failure: string(r.Failure), Status: r.Status, Body: r.Body,
	}
	if !o.z.Handlers.Handles(response.Topic()) {
		o.fault(`a response waits for its handler; add game.on("http_response", %q, function(event) ... end)`,
			response.Name)
		return false
	}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		response.Headers = append(response.Headers, event.Property{Name: name, Value: r.Headers[name]})
	}
	if parsed, ok := script.ParseJSON(r.Body); ok {
		response.JSON = json.RawMessage(parsed)
	}
	_, failure := dispatch.Request(o.z.Handlers, response)
	return failure == zone.Accepted
}
