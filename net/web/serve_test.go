package web

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"
)

// pipeListener accepts what is sent to it.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l pipeListener) Close() error {
	close(l)
	return nil
}

func (pipeListener) Addr() net.Addr { return new(net.TCPAddr) }

func TestALargeImageReachesASlowClientButNotOneThatStops(t *testing.T) {
	const size = 1 << 20
	files := fstest.MapFS{"a.png": {Data: make([]byte, size)}}
	for pause, wantWhole := range map[time.Duration]bool{time.Second: true, 2 * stallTimeout: false} {
		synctest.Test(t, func(t *testing.T) {
			image := func(w http.ResponseWriter, r *http.Request) { serveFile(w, r, "image/png", files, "a.png") }
			server := &http.Server{Handler: http.HandlerFunc(image), WriteTimeout: 10 * time.Second}
			listener := make(pipeListener)
			go func() { _ = server.Serve(listener) }()
			defer server.Close()
			near, far := net.Pipe()
			listener <- far
			_, _ = fmt.Fprint(near, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
			response, err := http.ReadResponse(bufio.NewReader(near), nil)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			var got, part int64
			for ; err == nil; got += part {
				time.Sleep(pause)
				part, err = io.CopyN(io.Discard, response.Body, 4<<10)
			}
			if (got == size) != wantWhole {
				t.Errorf("at 4 KiB every %v, %d bytes came, and then %v", pause, got, err)
			}
		})
	}
}
