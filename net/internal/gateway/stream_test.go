package gateway

import (
	"crypto/tls"
	"errors"
	"net"
	"os"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/world/worldtest"
)

// The limit on unsent bytes sees only what the kernel has not taken.
func TestTheKernelHidesLittleOfWhatATLSClientHasNotRead(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	near, dialErr := net.Dial("tcp", listener.Addr().String())
	far, acceptErr := listener.Accept()
	if err := errors.Join(dialErr, acceptErr); err != nil {
		t.Fatal(err)
	}
	g := newGateway(Config{World: worldtest.Sketch(t, "-- town --\n."), Log: zap.NewNop()})
	g.opened()
	newStreams(g).adopt(tls.Server(far, new(tls.Config)), new(arrival))
	defer g.connected.Wait()
	defer near.Close()

	_ = far.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))
	taken, err := far.Write(make([]byte, 16<<20))
	if !errors.Is(err, os.ErrDeadlineExceeded) || taken > 8*socketBuffer {
		t.Errorf("the kernel took %d bytes, and then %v", taken, err)
	}
}
