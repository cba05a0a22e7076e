package roster

import (
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// questionsAtOnce leaves some of the database's readers to logins.
	questionsAtOnce = 2
	// So many questions may be open for a character, for a shard's own scripts, and on a node.
	maxCharacterQuestions, maxShardQuestions, maxQuestions = 4, 256, 10_000
)

// questions passes those of the zones to the database in turn, and their answers back.
type questions struct {
	*step
	shards     *shardTable
	deliveries *deliveries
	waiting    []Ask
	running    int
	open       map[asker]int
}

// asker is a character, or else a shard.
type asker struct {
	character world.CharacterID
	shard     shard.ID
}

func (q *questions) ask(m Report, question realmio.Payload) {
	request, limit := Ask{Character: m.Character, Question: question}, maxCharacterQuestions
	if m.Character == 0 {
		request.Shard, limit = m.Shard, maxShardQuestions
	}
	who := asker{request.Character, request.Shard}
	if q.open[who] >= limit || len(q.waiting) >= maxQuestions || !q.config.SharedState {
		q.answer(request, realmio.Outcome{Refusal: realmio.Busy})
		return
	}
	q.open[who]++
	q.waiting = append(q.waiting, request)
	q.startNext()
}

func (q *questions) startNext() {
	if q.running < questionsAtOnce && len(q.waiting) > 0 {
		q.emit(q.waiting[0])
		q.waiting, q.running = q.waiting[1:], q.running+1
	}
}

func (q *questions) answered(m Answered) {
	who := asker{m.Asked.Character, m.Asked.Shard}
	q.running--
	q.open[who]--
	if q.open[who] == 0 {
		delete(q.open, who)
	}
	q.answer(m.Asked, m.Outcome)
	q.startNext()
}

func (q *questions) answer(request Ask, outcome realmio.Outcome) {
	result := realmio.Pack(realmio.Result{Request: request.Question, Outcome: outcome})
	if p := q.presences.byID[request.Character]; p != nil {
		q.deliveries.tell(p, result)
	} else if s := q.shards.byID(request.Shard); request.Character == 0 && s != nil && !s.handingOver {
		q.emit(Post{s.id, shard.Order{Order: zoneio.Hear{Messages: []realmio.Payload{result}}}})
	}
}
