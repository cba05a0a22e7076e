package app

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/net/admin"
)

// drainPoll is the time between two polls of a node that is draining.
const drainPoll = 250 * time.Millisecond

func addDrainCommands(root *cobra.Command) {
	var name string
	const drainHelp = "Move all players off this node, or out of a map's shards"
	drain := add(root, "drain [MAP] [SHARD]", drainHelp, func(w *words) call {
		return w.post("maps", "drain", admin.Drain{Shard: w.number(1, "SHARD", 1)})
	}, say(func(drained []int) string {
		return fmt.Sprintf("Draining %s, numbered %v.", count(len(drained), "shard"), drained)
	}))
	timeout := durationFlag(drain, "timeout", 5*time.Minute, "stop waiting for the node to empty after `DURATION`")
	drainShards := drain.RunE
	drain.RunE = cli.Action(func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 0 && (cmd.Flags().Changed("node") || cmd.Flags().Changed("timeout")):
			return cli.Usage(errors.New("--node and --timeout are for draining a node, so leave out the map"))
		case len(args) > 0:
			return drainShards(cmd, args)
		case *timeout <= 0:
			return cli.Usage(fmt.Errorf("--timeout must be above 0, not %v", *timeout))
		}
		return drainNode(cmd, admin.NodeName{Node: name}, *timeout)
	})
	undrain := add(root, "undrain", "Call off the drain of a node, so that it runs shards again", func(*words) call {
		return call{http.MethodPost, "undrain", admin.NodeName{Node: name}}
	}, func(w io.Writer, n admin.NodeName) { fmt.Fprintf(w, "The node %q is not draining.\n", n.Node) })
	for _, cmd := range []*cobra.Command{drain, undrain} {
		cmd.Flags().StringVar(&name, "node", "", "act on the node `NAME` (default the node that runs on --data)")
	}
}

// drainNode waits until a node is empty at two polls in a row, so that its last redirects have gone out.
func drainNode(cmd *cobra.Command, which admin.NodeName, timeout time.Duration) error {
	if err := (call{http.MethodPost, "drain", which}).send(cmd, &which); err != nil {
		return err
	}
	for giveUp, wasEmpty := time.Now().Add(timeout), false; ; time.Sleep(drainPoll) {
		var status admin.Status
		if err := (call{http.MethodGet, "status", nil}).send(cmd, &status); err != nil {
			return err
		}
		at := slices.IndexFunc(status.Nodes, func(n admin.NodeStatus) bool { return n.Name == which.Node })
		if at < 0 {
			return fmt.Errorf("the node %q left the realm before it was empty", which.Node)
		}
		n := status.Nodes[at]
		empty := n.Answered && n.Shards+n.Online+n.Queued == 0 && n.SaveLagMS == 0 && !n.AwaitsLeftovers
		switch {
		case n.Answered && !n.Draining:
			return fmt.Errorf("the drain of the node %q was called off", n.Name)
		case empty && wasEmpty:
			if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
				return cli.WriteJSON(cmd.OutOrStdout(), n)
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "The node %q is empty, and may be stopped.\n", n.Name)
			return err
		case !empty && time.Now().After(giveUp):
			return fmt.Errorf(`after %v the node %q has %s in %s (%s); it goes on draining until "admin undrain"`,
				timeout, n.Name, count(n.Online, "character"), count(n.Shards, "shard"), stateOf(n))
		}
		wasEmpty = empty
	}
}
