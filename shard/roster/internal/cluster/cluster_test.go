package cluster

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/shard/internal/social"
)

// Nodes of one version share a realm, so a name in the code may change, but not one in the JSON.
func TestMessagesKeepTheirNamesInJSON(t *testing.T) {
	name := ShardName{Map: "town", Number: 2}
	for want, m := range map[string]Message{
		`"Bulletin":{"Number":1,"Whole":true,"Loads":[{"Map":"town","Number":2,"Taken":3}],` +
			`"Revived":[{"Character":5,"Death":6}],"Shedding":true,"Steward":true}`: {Update: &update{
			Number: 1, Full: true, Loads: []Load{{ShardName: name, Taken: 3}},
			Revived: []revival{{5, 6}}, Shedding: true, Coordinator: true,
		}},
		`"To":{"Map":"town","Number":2},"Need":1}`:  {Offer: &Offer{To: name, Priority: 1}},
		`"Verdict":{"Character":1,"Since":2,"To":{`: {Answer: &Answer{Character: 1, Since: 2}},
		`"Mail":{"To":null,"Frames":null,"Lasting":true,"Personal":true,"From":"","Hops":1}`: {
			Chat: &chat{Message: social.Message{KeepForResume: true, Forward: true}, Hops: 1},
		},
		`"Receipt":{"Number":1,"Received":2,"Refused":true}`: {Receipt: &receipt{1, 2, true}},
	} {
		if got, err := json.Marshal(m); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s lacks %s (%v)", got, want, err)
		}
	}
}
