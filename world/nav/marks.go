package nav

// marks records how a path search reached each node. Its memory follows the nodes that were reached, and not the
// size of the map.
type marks struct{ byNode map[int32]mark }

type mark struct {
	cost Length
	// The node was reached by repeating one step a number of times.
	step, count uint8
}

func (m *marks) reset() {
	if m.byNode == nil {
		m.byNode = map[int32]mark{}
	}
	clear(m.byNode)
}

// find returns the mark of a node that has been reached.
func (m *marks) find(node int32) mark { return m.byNode[node] }

// improve records a way to node, and reports whether it is the shortest so far.
func (m *marks) improve(node int32, cost Length, step int, count int32) bool {
	if known, ok := m.byNode[node]; ok && cost >= known.cost {
		return false
	}
	m.byNode[node] = mark{cost, uint8(step), uint8(count)}
	return true
}
