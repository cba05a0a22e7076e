package social

import (
	"bytes"
	"testing"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// On several nodes a deleted character can stay in its party for a while, and another can take its name and join.
func TestADeletedMemberDoesNotTakeItsNamesakeOffTheList(t *testing.T) {
	for name, told := range map[string]bool{"Bo": false, "Cy": true} {
		s := New(Config{PartySize: 5}, 1, func(world.CharacterID) bool { return true })
		s.Restore([]Group{{ID: 1, Circle: proto.Roll_PARTY, Members: []Member{
			{ID: 1, Name: "Ada", Rank: proto.Member_LEADER}, {ID: 2, Name: "Bo"}, {ID: 3, Name: name},
		}}})
		s.Arrive(&world.Character{ID: 1, Name: "Ada"}, Location{})
		s.Take()
		s.RemoveFromGroups(2)
		gone := false
		for _, m := range s.Take().Messages {
			gone = gone || bytes.Contains(m.Frames, []byte("bo"))
		}
		if gone != told {
			t.Errorf("with %s in the party, whether Ada is told that Bo has gone is %v", name, gone)
		}
	}
}
