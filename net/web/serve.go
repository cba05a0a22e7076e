package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// stallTimeout is how long a client may take over each part of a file. The whole file has no limit.
const stallTimeout = 30 * time.Second

// servedFile is a file that may be edited while the server runs.
type servedFile struct {
	files      fs.FS
	name, kind string
	// latest spares a request that gets no body from having the whole file read.
	latest atomic.Pointer[fileHash]
}

// fileHash is the hash of a file while it has a size and a time of change.
type fileHash struct {
	size    int64
	changed time.Time
	sum     []byte
}

// ServeHTTP reads the file as it sends it, so that slow clients do not each hold a copy in memory.
func (f *servedFile) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := f.serve(w, r); err != nil {
		http.NotFound(w, r)
	}
}

func (f *servedFile) serve(w http.ResponseWriter, r *http.Request) error {
	file, err := f.files.Open(f.name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	content, ok := file.(io.ReadSeeker)
	if !ok {
		data, err := io.ReadAll(file)
		if err != nil {
			return err
		}
		content = bytes.NewReader(data)
	}
	known := f.latest.Load()
	if known == nil || known.size != info.Size() || !known.changed.Equal(info.ModTime()) {
		hash := sha256.New()
		if _, err := io.Copy(hash, content); err != nil {
			return err
		}
		known = &fileHash{info.Size(), info.ModTime(), hash.Sum(nil)}
		f.latest.Store(known)
	}
	serveHashed(w, r, f.kind, known.sum, content)
	return nil
}

// packedJSON is JSON that is kept gzipped.
type packedJSON struct {
	data []byte
	hash [sha256.Size]byte
}

// packJSON takes a value that JSON can hold.
func packJSON(value any) *packedJSON {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_ = json.NewEncoder(packer).Encode(value) // writing to memory cannot fail
	_ = packer.Close()
	return &packedJSON{packed.Bytes(), sha256.Sum256(packed.Bytes())}
}

// ServeHTTP unpacks the JSON as it sends it to a client that does not ask for gzip, as curl and some engines do not.
func (p *packedJSON) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Vary", "Accept-Encoding")
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		serveHashed(w, r, "application/json", p.hash[:], bytes.NewReader(p.data))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-cache")
	if r.Method != http.MethodHead {
		plain, _ := gzip.NewReader(bytes.NewReader(p.data)) // packJSON has written it
		_, _ = io.Copy(patientWriter{w}, plain)             // it fails only if the client has gone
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
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%.16x"`, hash))
	serveWhole(w, r, kind, content)
}

func serveWhole(w http.ResponseWriter, r *http.Request, kind string, content io.ReadSeeker) {
	w.Header().Set("Content-Type", kind)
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
