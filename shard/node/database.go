package node

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/tickhold/tickhold/shard/engine"
)

const (
	// commitPause lets saves gather, because a commit costs far more than a row.
	commitPause = 50 * time.Millisecond
	// urgentPause takes its place while a client waits for a commit to be redirected.
	urgentPause = 5 * time.Millisecond
	retryPause  = 500 * time.Millisecond

	fileCheckPause = 500 * time.Millisecond

	// queriesAtOnce is how many run together in a cluster, where they share trips to the database.
	queriesAtOnce = 256
)

// runWriter is the one goroutine that saves characters.
func (n *Node) runWriter() {
	done, writer := n.ctx.Done(), n.engine.Writer
	for {
		select {
		case <-done:
			return
		case <-writer.Ready:
		}
		pause, urgent := commitPause, writer.Urgent
		if err := n.commit(); err != nil {
			pause, urgent = retryPause, nil
		}
		select {
		case <-done:
			return
		case <-time.After(pause):
		case <-urgent:
			time.Sleep(urgentPause)
		}
	}
}

func (n *Node) commit() error {
	batch := n.engine.Writer.Take()
	if batch.Empty() {
		return nil
	}
	began := time.Now()
	err := n.engine.Writer.Commit(n.ctx, batch)
	n.metrics.commits.Observe(time.Since(began).Seconds())
	if err != nil && !errors.Is(context.Cause(n.ctx), errStopped) {
		n.metrics.failures.Inc()
	}
	return err
}

// watchFiles notices the loss of the database's files while nothing is being saved.
func (n *Node) watchFiles() {
	for sleep(n.ctx, fileCheckPause) {
		n.config.Files.CheckFiles(n.ctx)
		n.engine.Writer.Status()
	}
}

func (n *Node) runQueries() {
	turns := make(chan struct{}, queriesAtOnce)
	for {
		select {
		case <-n.ctx.Done():
			return
		case <-n.queries.ready:
		}
		for _, query := range n.queries.take() {
			if n.config.Cluster == nil && !query.ConcernsSharedState() {
				runtime.Gosched() // for ticks, if there is only one core
				n.runQuery(query)
				continue
			}
			turns <- struct{}{}
			n.running.Go(func() {
				defer func() { <-turns }()
				n.runQuery(query)
			})
		}
	}
}

func (n *Node) runQuery(query *engine.Query) {
	for !query.Try(n.ctx) {
		if !sleep(n.ctx, engine.QueryPause) || !n.awaitLease(n.ctx) {
			return
		}
	}
}
