package edge

import (
	"bytes"
	"testing"
)

func FuzzAProxyHeader(f *testing.F) {
	f.Add([]byte("PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\nrest"))
	f.Add([]byte("\r\n\r\n\x00\r\nQUIT\n\x21\x11\x00\x0c\xc0\x00\x02\x01\xc0\x00\x02\x02\x00\x01\x00\x02rest"))
	f.Fuzz(func(t *testing.T, data []byte) {
		source := bytes.NewReader(data)
		if _, err := readHeader(source); err != nil {
			return
		}
		taken := data[:len(data)-source.Len()]
		if _, err := readHeader(bytes.NewReader(taken[:len(taken)-1])); err == nil {
			t.Errorf("it took more than the header: %q", taken)
		}
	})
}
