package store

import "github.com/tickhold/tickhold/world"

// Queue holds the saves that wait for the writer. It merges all of them into one
// batch, with the latest state of each character. That is still a state that the
// realm passed through, and it bounds the queue however slow the database is.
//
// The zero value is empty. It is not safe for concurrent use.
type Queue struct {
	batch []world.Character
	index map[world.CharacterID]int
}

// Add queues the saves of one step.
func (q *Queue) Add(saves []world.Character) {
	if q.index == nil {
		q.index = map[world.CharacterID]int{}
	}
	for _, c := range saves {
		if i, queued := q.index[c.ID]; queued {
			q.batch[i] = c
		} else {
			q.index[c.ID], q.batch = len(q.batch), append(q.batch, c)
		}
	}
}

// Take empties the queue, and returns the batch to commit.
func (q *Queue) Take() []world.Character {
	batch := q.batch
	q.batch = nil
	clear(q.index)
	return batch
}

// PutBack returns a batch that failed to the head of the queue.
func (q *Queue) PutBack(batch []world.Character) {
	later := q.Take()
	q.Add(batch)
	q.Add(later)
}
