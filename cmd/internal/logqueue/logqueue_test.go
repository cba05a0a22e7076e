package logqueue_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/cmd/internal/logqueue"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestAStalledOutputLosesTheOldestLinesAndIsToldHowMany(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const lines, size = 5000, 1024
		var got []string
		resume := make(chan struct{})
		queue := logqueue.New(writerFunc(func(line []byte) (int, error) {
			<-resume
			got = append(got, strings.TrimSpace(string(line)))
			return len(line), nil
		}))
		for i := range lines {
			fmt.Fprintf(queue, "%-*d\n", size-1, i)
			synctest.Wait()
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := queue.Flush(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a flush of the stalled output gave %v", err)
		}
		close(resume)
		if err := queue.Flush(t.Context()); err != nil {
			t.Fatal(err)
		}

		const kept = logqueue.Limit/size + 1
		const dropped = lines - kept - 1 // the first was already being written
		want := []string{"0", fmt.Sprintf("(dropped %d lines that could not be written here)", dropped)}
		for i := lines - kept; i < lines; i++ {
			want = append(want, fmt.Sprint(i))
		}
		if diff := cmp.Diff(want, got); diff != "" || queue.Dropped() != dropped {
			t.Errorf("it counted %d, and wrote (-want +got):\n%s", queue.Dropped(), diff)
		}
	})
}

func TestAFullDiskIsReportedOnceAndItsGapIsMarked(t *testing.T) {
	var disk strings.Builder
	room, failures := len("one\ntw"), 0
	queue := logqueue.New(writerFunc(func(line []byte) (int, error) {
		n, _ := disk.Write(line[:min(len(line), room-disk.Len())])
		if n < len(line) {
			return n, syscall.ENOSPC
		}
		return n, nil
	}))
	queue.SetReporter(logqueue.Reporter{
		Notice: func(dropped uint64) []byte { return fmt.Appendf(nil, "%d missing\n", dropped) },
		Failed: func(error) { failures++ },
	})
	write := func(line string, want error) {
		t.Helper()
		fmt.Fprintln(queue, line)
		if err := queue.Flush(t.Context()); !errors.Is(err, want) {
			t.Errorf("the flush of %q gave %v", line, err)
		}
	}
	write("one", nil)
	write("two", syscall.ENOSPC)
	write("three", syscall.ENOSPC)
	room = 100
	write("four", nil)
	write("five", nil)
	if disk.String() != "one\ntw\n2 missing\nfour\nfive\n" || failures != 1 || queue.Dropped() != 2 {
		t.Errorf("it reported %d failures, counted %d, and wrote %q", failures, queue.Dropped(), &disk)
	}
}
