package web

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"time"
)

// stallTimeout is how long a client may take over each part of a file. The whole file has no limit.
const stallTimeout = 30 * time.Second

// serveFile reads a file as it sends it, so that slow clients do not each hold a copy in memory.
func serveFile(w http.ResponseWriter, r *http.Request, kind string, files fs.FS, name string) {
	file, err := files.Open(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close()
	if content, ok := file.(io.ReadSeeker); ok {
		serveContent(w, r, kind, content)
	} else if data, err := io.ReadAll(file); err == nil {
		serveContent(w, r, kind, bytes.NewReader(data))
	} else {
		http.NotFound(w, r)
	}
}

// serveContent has a browser keep content, and ask each time whether it has changed.
func serveContent(w http.ResponseWriter, r *http.Request, kind string, content io.ReadSeeker) {
	hash := sha256.New()
	if _, err := io.Copy(hash, content); err != nil {
		http.NotFound(w, r)
		return
	}
	serveHashed(w, r, kind, hash.Sum(nil), content)
}

// serveHashed is [serveContent] for content whose hash is known.
func serveHashed(w http.ResponseWriter, r *http.Request, kind string, hash []byte, content io.ReadSeeker) {
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%.16x"`, hash))
	r.Header.Del("Range") // no page asks for parts, and a long list of them is costly
	http.ServeContent(patientWriter{w}, r, "", time.Time{}, content)
}

// patientWriter moves the server's write deadline on for each part, which [io.Copy] keeps to 32 KiB.
type patientWriter struct{ http.ResponseWriter }

func (w patientWriter) Write(part []byte) (int, error) {
	// It fails only for a writer that has no deadline to move.
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(stallTimeout))
	return w.ResponseWriter.Write(part)
}
