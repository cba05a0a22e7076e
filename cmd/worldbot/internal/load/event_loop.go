package load

import (
	"cmp"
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

// scanInterval is the time between scans for bots that are due. The loop sleeps for the rest
// of each interval, so that no packet has to wake it.
const scanInterval = 2 * time.Millisecond

// eventLoop runs many bots on one event loop. A goroutine for each would cost a wake-up
// and a futile read for every packet, which is more than the server spends.
type eventLoop struct {
	gnet.BuiltinEventEngine
	engine   *gnet.Client
	tally    *tally
	looking  bool
	scanDone chan struct{} // asks for the next scan
	packets  int

	began     time.Time
	scannedAt time.Duration // when the last scan ended
	links     []*link
	dueTimes  []time.Duration // of each link, since began; a separate slice is faster to scan
}

func startEventLoop(t *tally) (p *eventLoop, err error) {
	p = &eventLoop{tally: t, began: time.Now(), scanDone: make(chan struct{}, 1)}
	p.engine, err = gnet.NewClient(p, gnet.WithLogger(zap.NewNop().Sugar()))
	if err != nil {
		return nil, err
	}
	return p, p.engine.Start()
}

func (p *eventLoop) stop() {
	_ = p.engine.Stop()
	close(p.scanDone)
}

// scheduleScans is a goroutine of its own, as the loop does not read while it has tasks.
func (p *eventLoop) scheduleScans(events gnet.EventLoop) {
	for ok := true; ok; _, ok = <-p.scanDone {
		_ = events.Execute(context.Background(), p)
	}
}

func (p *eventLoop) OnOpen(c gnet.Conn) ([]byte, gnet.Action) {
	l := c.Context().(*link)
	if !p.looking {
		p.looking = true
		go p.scheduleScans(c.EventLoop())
	}
	l.conn, l.place, p.links, p.dueTimes = c, len(p.links), append(p.links, l), append(p.dueTimes, math.MaxInt64)
	p.step(l, nil)
	return nil, gnet.None
}

func (p *eventLoop) OnTraffic(c gnet.Conn) gnet.Action {
	data, _ := c.Next(-1) // asking for all that there is cannot fail
	p.packets++
	if p.packets%64 == 0 {
		runtime.Gosched() // for scheduleScans, on one core
	}
	p.tally.bytes.Add(int64(len(data)))
	p.step(c.Context().(*link), data)
	return gnet.None
}

func (p *eventLoop) OnClose(c gnet.Conn, err error) gnet.Action {
	p.end(c.Context().(*link), &net.OpError{Op: "read", Net: "tcp", Err: cmp.Or(err, io.EOF)})
	return gnet.None
}

// Run is called by gnet for each scan.
func (p *eventLoop) Run(context.Context) error {
	now := time.Since(p.began)
	for i := len(p.dueTimes) - 1; i >= 0; i-- { // backwards, as a link that ends gives its place to the last
		if due := p.dueTimes[i]; due <= now {
			p.tally.noteWakeDelay(time.Since(p.began) - due)
			p.step(p.links[i], nil)
		}
	}
	time.Sleep(scanInterval - (now - p.scannedAt))
	p.scannedAt = time.Since(p.began)
	p.scanDone <- struct{}{}
	return nil
}

func (p *eventLoop) step(l *link, data []byte) {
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
	p.dueTimes[l.place] = due.Sub(p.began)
	if len(out) > 0 {
		_, _ = l.conn.Write(out) // if it fails, gnet calls OnClose
	}
}

func (p *eventLoop) end(l *link, err error) {
	if l.place < 0 {
		return
	}
	last := len(p.links) - 1
	p.links[l.place], p.dueTimes[l.place], p.links[last].place = p.links[last], p.dueTimes[last], l.place
	p.links[last], p.links, p.dueTimes, l.place = nil, p.links[:last], p.dueTimes[:last], -1
	l.done <- err
}
