package nav

// visit is a node that a search has reached, and its place in the queue.
type visit struct {
	rank Length
	cost Length
	node int32
}

// before orders visits by rank. Among equals it prefers the one that has come
// further, which saves A* from exploring every equally short walk.
func (v visit) before(w visit) bool { return v.rank < w.rank || v.rank == w.rank && v.cost > w.cost }

// heap is a priority queue of visits. container/heap would allocate for each.
type heap []visit

func (h *heap) push(v visit) {
	*h = append(*h, v)
	items := *h
	for i := len(items) - 1; i > 0; {
		parent := (i - 1) / 2
		if !items[i].before(items[parent]) {
			break
		}
		items[i], items[parent] = items[parent], items[i]
		i = parent
	}
}

func (h *heap) pop() visit {
	items := *h
	first, last := items[0], len(items)-1
	items[0], items = items[last], items[:last]
	for i := 0; 2*i+1 < last; {
		child := 2*i + 1
		if child+1 < last && items[child+1].before(items[child]) {
			child++
		}
		if !items[child].before(items[i]) {
			break
		}
		items[i], items[child] = items[child], items[i]
		i = child
	}
	*h = items
	return first
}

// frontier is the priority queue of a search with no heuristic. Steps have only
// two lengths, and the visits made by steps of one length arrive in order, so
// two plain queues do a heap's work in constant time.
type frontier struct {
	queues [2][]visit
	heads  [2]int
}

func (f *frontier) reset() {
	f.queues[0], f.queues[1], f.heads = f.queues[0][:0], f.queues[1][:0], [2]int{}
}

func (f *frontier) push(step int, v visit) {
	q := step / 4
	if len(f.queues[q]) == cap(f.queues[q]) && f.heads[q] > len(f.queues[q])/2 {
		f.queues[q] = f.queues[q][:copy(f.queues[q], f.queues[q][f.heads[q]:])]
		f.heads[q] = 0
	}
	f.queues[q] = append(f.queues[q], v)
}

func (f *frontier) pop() (v visit, ok bool) {
	from := 0
	for q, queue := range f.queues {
		if head := f.heads[q]; head < len(queue) && (!ok || queue[head].cost < v.cost) {
			v, from, ok = queue[head], q, true
		}
	}
	if ok {
		f.heads[from]++
	}
	return v, ok
}
