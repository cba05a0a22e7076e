package node

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/store"
)

// Files is what a database in files adds to a [Store].
type Files interface {
	// CheckFiles looks whether the files were deleted, replaced or emptied.
	CheckFiles(ctx context.Context)
	// Lost says what it has found, and where the realm is kept instead. It never waits.
	Lost() error
}

const fileCheckPause = 500 * time.Millisecond

// watchFiles notices a loss while nothing is being saved.
func (w *writer) watchFiles() {
	for sleep(w.node.ctx, fileCheckPause) {
		w.node.config.Files.CheckFiles(w.node.ctx)
		w.update(func(*store.Queue) {})
	}
}

// noteLoss makes lost files a failure of the queue, and logs each change in their state. The caller holds mu.
func (w *writer) noteLoss() {
	if w.node.config.Files == nil {
		return
	}
	loss := w.node.config.Files.Lost()
	if loss == nil {
		return
	}
	if w.queue.Failure() == nil {
		w.queue.Fail(loss)
	}
	if text := loss.Error(); text != w.loss {
		w.loss = text
		w.queue.Fail(loss)
		w.log.Error("the database is lost; no save is durable, and logins wait", zap.Error(loss))
	}
}
