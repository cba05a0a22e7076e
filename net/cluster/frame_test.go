package cluster

import (
	"bytes"
	"testing"
)

func FuzzAFrame(f *testing.F) {
	seal := newSeal("secret")
	f.Add([]byte("a message"), uint64(1))
	f.Add(make([]byte, overhead), uint64(overhead))
	f.Fuzz(func(t *testing.T, data []byte, seq uint64) {
		if _, _, ok := seal.decrypt("a", bytes.Clone(data)); ok {
			t.Error("what nobody sealed was opened")
		}
		sent := header{From: 1, Seq: seq, First: true}
		frame := seal.encrypt("a", sent, data)
		if h, got, ok := seal.decrypt("a", bytes.Clone(frame)); !ok || h != sent || !bytes.Equal(got, data) {
			t.Errorf("it opens as %v %q", h, got)
		}
		frame[seq%uint64(len(frame))] ^= 1
		if _, _, ok := seal.decrypt("a", frame); ok {
			t.Error("a frame that was changed was opened")
		}
	})
}
