package social

import (
	"fmt"

	"github.com/tickhold/tickhold/proto"
)

func rebuffFor(reason proto.Reason, format string, args ...any) *proto.Rebuff {
	return &proto.Rebuff{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func notOnline(name string) *proto.Rebuff {
	return rebuffFor(proto.Reason_NO_SUCH_CHARACTER, "Nobody called %q is online.", name)
}

func notInGroup(circle proto.Roll_Circle) *proto.Rebuff {
	return rebuffFor(proto.Reason_NOT_A_MEMBER, "You are in no %s.", circle.Label())
}
