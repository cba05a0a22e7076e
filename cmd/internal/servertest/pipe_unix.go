//go:build unix

package servertest

import (
	"errors"
	"os"
	"syscall"
	"testing"
)

// Pipe returns a pipe that lasts for the test.
func Pipe(t *testing.T) (reader, writer *os.File) {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = reader.Close(), writer.Close() })
	return reader, writer
}

// FullPipe returns a pipe that is full of empty lines, as one is whose reader has stopped reading.
func FullPipe(t *testing.T) (reader, writer *os.File) {
	t.Helper()
	reader, writer = Pipe(t)
	fd := int(writer.Fd())
	err := syscall.SetNonblock(fd, true)
	for err == nil {
		_, err = syscall.Write(fd, []byte{'\n'})
	}
	if !errors.Is(err, syscall.EAGAIN) {
		t.Fatal(err)
	}
	if err := syscall.SetNonblock(fd, false); err != nil {
		t.Fatal(err)
	}
	return reader, writer
}
