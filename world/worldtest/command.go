package worldtest

import (
	"fmt"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Command returns a command from an account that may use the test commands. Its action is written in protobuf's
// text format, as in Command("teleport {map: %q x: 3}", "cave").
func Command(format string, args ...any) zoneio.Command {
	m := new(proto.Command)
	if err := prototext.Unmarshal(fmt.Appendf(nil, format, args...), m); err != nil {
		panic(err)
	}
	c := zoneio.CommandOf(m)
	c.Sender.Tester = true
	return c
}
