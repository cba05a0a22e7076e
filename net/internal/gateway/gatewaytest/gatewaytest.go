// Package gatewaytest runs a gateway on its caller's goroutine, for tests and the simulator.
package gatewaytest

import "github.com/tickhold/tickhold/net/internal/gateway"

// Offline is a gateway with no listener. Its pipes count as sockets, and may be resumed.
type Offline struct {
	*gateway.Gateway
	*gateway.PipeHub
	jobs []func()
}

// New returns a gateway with no clients.
func New(config gateway.Config) *Offline {
	o := new(Offline)
	o.Gateway = gateway.New(config, func(job func()) { o.jobs = append(o.jobs, job) })
	o.PipeHub = o.NewPipeHub(false)
	return o
}

// RunAccountJob does the oldest piece of account work, if any waits.
func (o *Offline) RunAccountJob() {
	if len(o.jobs) > 0 {
		job := o.jobs[0]
		o.jobs = o.jobs[1:]
		job()
	}
}
