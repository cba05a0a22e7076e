package node_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
)

// blockingSink stalls the shard that sends to it, until it is released.
type blockingSink struct {
	nowhere
	released chan struct{}
}

func (s blockingSink) Send([]byte) { <-s.released }

func TestLooksAtAStalledShardDoNotPileUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := walking(t)
		synctest.Wait()
		sink := blockingSink{released: make(chan struct{})}
		r.Send(roster.Login{Route: shard.NewRoute(1, sink, 8)})
		time.Sleep(time.Second)
		look := func() ([]world.Figure, error) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			figures, _, err := r.Look(ctx, "hall", 1)
			return figures, err
		}

		waited := 0
		_, err := look()
		for ; errors.Is(err, context.DeadlineExceeded) && waited < 1000; _, err = look() {
			waited++
		}
		if waited != 256 || err == nil || !strings.Contains(err.Error(), "shard 1 of hall is not answering") {
			t.Errorf("%d looks were left waiting, and the next gave %v", waited, err)
		}
		close(sink.released)
		time.Sleep(time.Second)
		if figures, err := look(); err != nil || len(figures) == 0 {
			t.Errorf("after the stall it saw %v, %v", figures, err)
		}
		if err := r.stop(); err != nil {
			t.Error(err)
		}
	})
}
