package load

import (
	"context"
	"errors"
	"io"
	"math"
	"net"
	"runtime"
	"time"

	"github.com/panjf2000/gnet/v2"
	"go.uber.org/zap"
)

// pumpPause is the time between looks for bots that are due. The loop rests for what is
// left of it, so that no packet has to wake it.
const pumpPause = 2 * time.Millisecond

// pump runs many bots on one event loop. A goroutine for each would cost a wake-up
// and a futile read for every packet, which is more than the server spends.
type pump struct {
	gnet.BuiltinEventEngine
	engine  *gnet.Client
	tally   *tally
	looking bool
	rested  chan struct{} // asks for the next look
	packets int

	began  time.Time
	looked time.Duration // when the last look ended
	links  []*link
	dues   []time.Duration // of each link, since began; apart, to be scanned fast
}

func startPump(t *tally) (p *pump, err error) {
	p = &pump{tally: t, began: time.Now(), rested: make(chan struct{}, 1)}
	if p.engine, err = gnet.NewClient(p, gnet.WithLogger(zap.NewNop().Sugar())); err != nil {
		return nil, err
	}
	if err := p.engine.Start(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *pump) stop() {
	_ = p.engine.Stop()
	close(p.rested)
}

// keepLooking is a goroutine of its own, as the loop does not read while it has tasks.
func (p *pump) keepLooking(events gnet.EventLoop) {
	for ok := true; ok; _, ok = <-p.rested {
		_ = events.Execute(context.Background(), p)
	}
}

func (p *pump) OnOpen(c gnet.Conn) ([]byte, gnet.Action) {
	l := c.Context().(*link)
	if !p.looking {
		p.looking = true
		go p.keepLooking(c.EventLoop())
	}
	l.conn, l.place, p.links, p.dues = c, len(p.links), append(p.links, l), append(p.dues, math.MaxInt64)
	p.step(l, nil)
	return nil, gnet.None
}

func (p *pump) OnTraffic(c gnet.Conn) gnet.Action {
	data, _ := c.Next(-1) // asking for all that there is cannot fail
	if p.packets++; p.packets%64 == 0 {
		runtime.Gosched() // for keepLooking, on one core
	}
	p.tally.bytes.Add(int64(len(data)))
	p.step(c.Context().(*link), data)
	return gnet.None
}

func (p *pump) OnClose(c gnet.Conn, err error) gnet.Action {
	if err == nil {
		err = io.EOF
	}
	p.end(c.Context().(*link), &net.OpError{Op: "read", Net: "tcp", Err: err})
	return gnet.None
}

// Run is called by gnet for each look.
func (p *pump) Run(context.Context) error {
	now := time.Since(p.began)
	for i := len(p.dues) - 1; i >= 0; i-- { // backwards, as a link that ends gives its place to the last
		if due := p.dues[i]; due <= now {
			p.tally.woke(time.Since(p.began) - due)
			p.step(p.links[i], nil)
		}
	}
	time.Sleep(pumpPause - (now - p.looked))
	p.looked = time.Since(p.began)
	p.rested <- struct{}{}
	return nil
}

func (p *pump) step(l *link, data []byte) {
	if l.place < 0 {
		return
	}
	out, due, err := l.step(time.Now(), data)
	if errors.Is(err, errRedirected) {
		_ = l.conn.SetLinger(0) // or else thousands of crossings would use up the machine's ports
	}
	if err != nil {
		p.end(l, err)
		return
	}
	if p.dues[l.place] = due.Sub(p.began); len(out) > 0 {
		_, _ = l.conn.Write(out) // if it fails, gnet calls OnClose
	}
}

func (p *pump) end(l *link, err error) {
	if l.place < 0 {
		return
	}
	last := len(p.links) - 1
	p.links[l.place], p.dues[l.place], p.links[last].place = p.links[last], p.dues[last], l.place
	p.links[last], p.links, p.dues, l.place = nil, p.links[:last], p.dues[:last], -1
	l.done <- err
}
