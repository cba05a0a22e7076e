package gateway_test

import (
	"io"
	"net"
	"runtime"
	"testing"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/worldtest"
)

// BenchmarkAllocations counts all that the process allocates while 50 clients, who see
// each other, send commands over real sockets. What is left is for each tick, each read pause
// and each timed save, so it compares two rates of commands, and reports the slope.
func BenchmarkAllocations(b *testing.B) {
	const arena = "-- mobs.toml --\n[dummy]\nhealth = 1000000000\nmin_damage = 0\nmax_damage = 0\nwander = 0\n" +
		"-- world.toml --\n[player]\ncooldown = \"0s\"\nreach = 8\n-- pit --\n...\n...\n...\nspawn 1,1 dummy 1"
	for name, command := range map[string]func(i int, dummy uint64) *proto.Command{
		"move":   func(i int, _ uint64) *proto.Command { return client.Steer(int32(1-2*(i%2)), 0) },
		"attack": func(_ int, dummy uint64) *proto.Command { return client.Attack(dummy) },
	} {
		b.Run(name, func(b *testing.B) {
			realm := Start(b, worldtest.Sketch(b, arena), func(c *Config) {
				c.Node.Clock, c.Node.ViewRate = node.ClockAt(world.Time(time.Now().UnixMilli())), 20
			})
			var clients []*repeater
			for _, p := range realm.Join(realm.Crowd(50, "c", "pit", 1, 0)...) {
				dummy := p.Find("dummy").ID
				realm.Must(p.Close())
				clients = append(clients, newRepeater(realm, p.ID, p.Account.Name, func(i int) *proto.Command {
					return command(i, dummy)
				}))
			}
			allocated := func(perTick int) float64 {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				for range ticks {
					for _, c := range clients {
						c.send(realm, perTick)
					}
					time.Sleep(10 * time.Millisecond)
				}
				runtime.ReadMemStats(&after)
				return float64(after.Mallocs - before.Mallocs)
			}
			allocated(many)
			few, more := allocated(1), allocated(many)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric((more-few)/float64((many-1)*ticks*len(clients)), "allocs/command")
			b.ReportMetric(more/ticks, "allocs/tick")
		})
	}
}

const ticks, many = 400, 5

// repeater is a client that allocates nothing once it is in the world.
type repeater struct {
	socket net.Conn
	frames []byte
	ends   []int
	sent   int
}

func newRepeater(realm *Realm, id world.CharacterID, name string,
	command func(int) *proto.Command) *repeater {
	socket, err := net.Dial("tcp", realm.Address)
	realm.Must(err)
	r := &repeater{socket: socket, ends: []int{0}}
	session, buffer := client.NewSession(new(client.Maps), 0), make([]byte, 4096)
	ask := func(m *proto.ClientMessage, done func() bool) {
		realm.Must(session.Send(m))
		_, err := socket.Write(session.Flush(time.Now()))
		for realm.Must(err); !done(); {
			n, err := socket.Read(buffer)
			realm.Must(err)
			realm.Must(session.Consume(time.Now(), buffer[:n], func(*proto.ServerMessage) error { return nil }))
		}
	}
	ask(client.BotLogin(proto.SignBotToken(Key, name, time.Now().Add(time.Hour))), func() bool {
		return session.Account != nil
	})
	ask(client.Enter(uint64(id)), func() bool { return session.View != nil })
	for i := range (2*many + 1) * ticks {
		_, err := session.Command(command(i))
		realm.Must(err)
		r.frames = append(r.frames, session.Flush(time.Now())...)
		r.ends = append(r.ends, len(r.frames))
	}
	go func() {
		defer socket.Close()
		_, _ = io.Copy(io.Discard, socket) // until the realm stops
	}()
	return r
}

func (r *repeater) send(realm *Realm, n int) {
	if _, err := r.socket.Write(r.frames[r.ends[r.sent]:r.ends[r.sent+n]]); err != nil {
		realm.Must(err)
	}
	r.sent += n
}
