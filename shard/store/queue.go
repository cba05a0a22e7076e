package store

import "github.com/tickhold/tickhold/world"

// maxIncidents is how many may wait for a database that is down. The oldest go first.
const maxIncidents = 100_000

// Batch is what one commit writes.
type Batch struct {
	Characters []world.Character
	Incidents  []world.Incident
}

// Empty reports whether there is nothing to write.
func (b Batch) Empty() bool { return len(b.Characters)+len(b.Incidents) == 0 }

// Queue holds the saves that wait for the writer. It merges all of them into one
// batch, with the latest state of each character. That is still a state that the
// realm passed through, and it bounds the queue however slow the database is.
//
// The zero value is empty. It is not safe for concurrent use.
type Queue struct {
	batch Batch
	index map[world.CharacterID]int
}

// Add queues a copy of what one step saves.
func (q *Queue) Add(step Batch) {
	if q.index == nil {
		q.index = map[world.CharacterID]int{}
	}
	b := &q.batch
	for _, c := range step.Characters {
		if i, queued := q.index[c.ID]; queued {
			b.Characters[i] = c
		} else {
			q.index[c.ID], b.Characters = len(b.Characters), append(b.Characters, c)
		}
	}
	b.Incidents = append(b.Incidents, step.Incidents...)
	b.Incidents = b.Incidents[max(0, len(b.Incidents)-maxIncidents):]
}

// Take empties the queue, and returns the batch to commit.
func (q *Queue) Take() Batch {
	batch := q.batch
	q.batch = Batch{}
	clear(q.index)
	return batch
}

// PutBack returns a batch that failed to the head of the queue.
func (q *Queue) PutBack(batch Batch) {
	later := q.Take()
	q.Add(batch)
	q.Add(later)
}
