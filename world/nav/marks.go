package nav

import "math"

const unreached Length = math.MaxInt64

// marks records how a search reached each node. Starting the next search costs
// nothing: a mark counts only if it has the current stamp.
type marks struct {
	byNode []mark
	stamp  uint32
}

type mark struct {
	cost  Length
	stamp uint32
	// The node was reached by repeating one step a number of times.
	step  uint8
	count int16
}

func (m *marks) reset(nodes int) {
	m.stamp++
	if nodes > len(m.byNode) || m.stamp == 0 {
		m.byNode, m.stamp = make([]mark, nodes), 1
	}
}

func (m *marks) cost(node int32) Length {
	if m.byNode[node].stamp != m.stamp {
		return unreached
	}
	return m.byNode[node].cost
}

// improve records a way to node, and reports whether it is the shortest so far.
func (m *marks) improve(node int32, cost Length, step int, count int32) bool {
	if cost >= m.cost(node) {
		return false
	}
	m.byNode[node] = mark{cost, m.stamp, uint8(step), int16(count)}
	return true
}
