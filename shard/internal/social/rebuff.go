package social

import (
	"fmt"

	"github.com/tickhold/tickhold/proto"
)

func no(reason proto.Reason, format string, args ...any) *proto.Rebuff {
	return &proto.Rebuff{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func notOnline(name string) *proto.Rebuff {
	return no(proto.Reason_NO_SUCH_CHARACTER, "Nobody called %q is online.", name)
}

func inNone(circle proto.Roll_Circle) *proto.Rebuff {
	return no(proto.Reason_NOT_A_MEMBER, "You are in no %s.", circle.Label())
}

// rebuff tells p that its command seq came to nothing, unless why is nil.
func (s *Service) rebuff(p *person, seq uint32, why *proto.Rebuff) {
	if why != nil {
		why.Seq = seq
		s.send(&proto.Social{What: &proto.Social_Rebuff{Rebuff: why}}, p)
	}
}

// reach returns whom p may whisper to or invite by a name.
func (s *Service) reach(p *person, name string) (*person, *proto.Rebuff) {
	switch other := s.named(name); {
	case other == nil:
		return nil, notOnline(name)
	case other == p:
		return nil, no(proto.Reason_INVALID, "That is you.")
	case other.ignores(p.key):
		return nil, no(proto.Reason_IGNORING, "%s is ignoring you.", other.name)
	default:
		return other, nil
	}
}
