package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// stopGrace is how long a program has to finish, however many signals come. Ctrl-C is
// easily pressed twice, and a wrapper may pass on one that its child has had already.
const stopGrace = 2 * time.Second

// Interruptible returns a context that SIGINT or SIGTERM ends. A second signal ends
// the process, but no sooner than two seconds after the first.
func Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	signals, stopped := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		select {
		case <-stopped:
			signal.Stop(signals)
		case <-signals:
			cancel()
			time.Sleep(stopGrace)
			second := <-signals
			signal.Stop(signals)
			exitBySignal(second)
		}
	}()
	return ctx, sync.OnceFunc(func() {
		cancel()
		close(stopped)
	})
}

// exitBySignal ends the process as a signal without a handler does, so that a shell sees the cause.
func exitBySignal(cause os.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err == nil && self.Signal(cause) == nil {
		time.Sleep(time.Second) // for it to arrive
	}
	os.Exit(1) // Windows cannot send it, or the process began with it ignored
}

// UntilHangUp returns a context that ends when the terminal is closed, unless that is ignored,
// as under nohup. A closing terminal may send several SIGHUPs, so none ends the process.
func UntilHangUp(ctx context.Context) (context.Context, context.CancelFunc) {
	if signal.Ignored(syscall.SIGHUP) {
		return context.WithCancel(ctx)
	}
	return signal.NotifyContext(ctx, syscall.SIGHUP)
}
