package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard"
)

// replacePause is the time between two tries to replace a connection that is broken.
const replacePause = time.Second

// The client of NATS reconnects by itself after an outage or a refused password. But it closes for
// good on an error that it does not know, and it never repeats a subscription that the server has
// refused or withdrawn. The bus replaces such a connection.

// permanentError returns why a connection will not recover by itself, or nil.
func permanentError(conn *nats.Conn) error {
	closed, last := conn.IsClosed(), conn.LastError()
	switch {
	case closed:
		return cmp.Or(last, nats.ErrConnectionClosed)
	case errors.Is(last, nats.ErrPermissionViolation), errors.Is(last, nats.ErrMaxSubscriptionsExceeded):
		return last
	}
	return nil
}

// subscribe has a connection deliver this node's messages. If NATS is well, others are heard from
// the time that it returns, and permanentError knows of any refusal.
func (b *Bus) subscribe(conn *nats.Conn) error {
	// With one channel for both, the client's reader keeps them in order. Callbacks would not.
	for _, to := range []shard.NodeID{0, b.self} {
		if _, err := conn.ChanSubscribe(b.seal.subject(to), b.unread); err != nil {
			return fmt.Errorf("cannot subscribe at NATS: %w", err)
		}
	}
	if conn.IsConnected() {
		// Nobody receives this, as echoes are off. It only tries the permission to publish.
		_ = conn.Publish(b.seal.subject(b.self), nil)
		_ = conn.FlushTimeout(socketTimeout)
	}
	return nil
}

// keepConnected replaces each broken connection, until the bus is closed.
func (b *Bus) keepConnected() {
	reported := ""
	for pause := redialPause; ; {
		select {
		case <-b.ctx.Done():
			b.conn.Load().Close() // it may be newer than the one that Close saw
			return
		case <-time.After(pause):
		}
		cause := permanentError(b.conn.Load())
		if cause == nil {
			pause = redialPause
			continue
		}
		if reported == "" {
			b.log.Error("the connection to NATS is broken, and will be replaced", zap.Error(cause))
			reported = cause.Error()
		}
		pause = replacePause
		switch err := b.replaceConnection(); {
		case err == nil:
			b.log.Info("connected to NATS again")
			reported = ""
		case err.Error() != reported:
			b.log.Error("cannot use NATS, and will keep trying", zap.Error(err))
			reported = err.Error()
		}
	}
}

func (b *Bus) replaceConnection() error {
	b.conn.Load().Close()
	conn, err := b.redial()
	if err != nil {
		return err
	}
	if err := errors.Join(b.subscribe(conn), permanentError(conn)); err != nil {
		conn.Close()
		return err
	}
	b.conn.Store(conn)
	return nil
}
