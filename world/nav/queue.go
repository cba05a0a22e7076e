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
type frontier[T any] struct {
	// queues has a ring for straight steps and one for diagonal steps.
	queues [2]ring[T]
}

// ring is a queue whose room is a power of two. Its head and tail only ever count up.
type ring[T any] struct {
	items      []queued[T]
	head, tail int
}

type queued[T any] struct {
	cost Length
	item T
}

func (f *frontier[T]) reset() {
	f.queues[0].head, f.queues[1].head = f.queues[0].tail, f.queues[1].tail
}

func (f *frontier[T]) push(step int, cost Length, item T) {
	q := &f.queues[step>>2&1]
	if q.tail-q.head == len(q.items) {
		q.grow()
	}
	q.items[q.tail&(len(q.items)-1)] = queued[T]{cost, item}
	q.tail++
}

// least returns the least cost that is queued, or unreached.
func (f *frontier[T]) least() Length { return min(f.queues[0].least(), f.queues[1].least()) }

// pop takes the item with the least cost. That is unreached if none costs less than limit.
func (f *frontier[T]) pop(limit Length) (cost Length, item T) {
	from, cost := 0, f.queues[0].least()
	if other := f.queues[1].least(); other < cost {
		from, cost = 1, other
	}
	if cost >= limit {
		return unreached, item
	}
	q := &f.queues[from]
	q.head++
	return cost, q.items[(q.head-1)&(len(q.items)-1)].item
}

func (q *ring[T]) least() Length {
	if q.head == q.tail {
		return unreached
	}
	return q.items[q.head&(len(q.items)-1)].cost
}

// grow doubles a full ring. With two copies of it, every item is where its count now puts it.
func (q *ring[T]) grow() {
	const least = 64
	items := make([]queued[T], max(2*len(q.items), least))
	copy(items[copy(items, q.items):], q.items)
	q.items = items
}
