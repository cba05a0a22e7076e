package web

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/world/tiled/picture"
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
			image := &servedFile{files: files, name: "a.png", kind: "image/png"}
			server := &http.Server{Handler: image, WriteTimeout: 10 * time.Second}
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

func TestAFileIsHashedOnceForEachEdit(t *testing.T) {
	file := &fstest.MapFile{Data: []byte("first")}
	image := &servedFile{files: fstest.MapFS{"a.png": file}, name: "a.png", kind: "image/png"}
	get := func() (tag, body string) {
		answer := httptest.NewRecorder()
		image.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/", nil))
		return answer.Header().Get("ETag"), answer.Body.String()
	}
	first, _ := get()
	hashed := image.latest.Load()
	if again, body := get(); again != first || body != "first" || image.latest.Load() != hashed {
		t.Errorf("the second request got %q, with the tag %s after %s", body, again, first)
	}
	file.Data, file.ModTime = []byte("other"), time.Unix(1, 0)
	if edited, body := get(); edited == first || body != "other" {
		t.Errorf("after an edit it is %q, with the tag %s", body, edited)
	}
}

func TestJSONIsGzippedOnlyForAClientThatAsks(t *testing.T) {
	for accepted, want := range map[string]string{"": "", "identity": "", "gzip, deflate, br": "gzip"} {
		answer, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
		request.Header.Set("Accept-Encoding", accepted)
		packJSON([]int{1}).ServeHTTP(answer, request)
		isPlain := answer.Body.String() == "[1]\n"
		if got := answer.Header().Get("Content-Encoding"); got != want || isPlain != (want == "") {
			t.Errorf("%q got %q, in the encoding %q", accepted, answer.Body, got)
		}
	}
}

func TestARepaintedCellChangesAPicturesVersion(t *testing.T) {
	version := func(cells string) string {
		return encodePicture(new(picture.Picture), fstest.MapFS{"town.tmx": {Data: []byte(cells)}}, "town.tmx").Version
	}
	if was := version("1,2,1"); was == version("1,2,2") || was != version("1,2,1") {
		t.Error("the version does not follow the map's cells")
	}
}
