package gateway

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// chunkSize is how much of a map or an export goes in one frame.
const chunkSize = proto.MaxServerFrame - 64

// reasonDetails puts the reasons of the roster, and those for which a connection is refused, into words.
var reasonDetails = map[proto.Reason]string{
	proto.Reason_TAKEN_OVER:        "the character has been logged in from elsewhere",
	proto.Reason_SHUTTING_DOWN:     "the server is shutting down",
	proto.Reason_NO_SUCH_CHARACTER: "the account has no such character",
	proto.Reason_CHARACTER_ONLINE:  "the character is in the world",
	proto.Reason_KICKED:            "an operator has logged the character out",
	proto.Reason_LOGGED_OUT:        "the account has been logged out everywhere",
	proto.Reason_ACCOUNT_DELETED:   "the account is being deleted",
	proto.Reason_BUSY:              "the character is being deleted",
	proto.Reason_SESSION_OVER:      "there is no such session to resume; log in again",
	proto.Reason_MAP_CLOSED:        "the world's start is closed for a few minutes, because its shards kept crashing",
	proto.Reason_SERVER_ERROR:      "the database failed",

	proto.Reason_SERVER_FULL:          "the server is full",
	proto.Reason_TOO_MANY_CONNECTIONS: "too many connections have come from your address",
}

func (s *session) startRoute(now time.Time, id world.CharacterID) {
	s.phase, s.seq, s.route = playing, 0, shard.NewRoute(id, s.newSink(), s.config.Limits.Queue)
	s.route.Resident, s.route.Serial, s.route.ViewRate = s.resident, s.gateway.serials.Add(1), s.viewRate
	s.sendToken(now, s.route.Serial)
}

func (s *session) enter(now time.Time, id world.CharacterID) {
	if !slices.Contains(s.characters, id) {
		s.out.refuse(plainRefusal(proto.Reason_NO_SUCH_CHARACTER))
		return
	}
	s.startRoute(now, id)
	s.out.tellRoster(roster.Login{Route: s.route, MutedFor: s.mutedFor()})
}

func (s *session) leave() {
	s.phase = leaving
	s.out.tellRoster(roster.Logout{Route: s.route})
}

// ended handles the roster's final answer to an Enter or a deletion.
func (s *session) ended(reason proto.Reason) {
	was := s.phase
	if was == over {
		return
	}
	s.phase, s.route = choosing, nil
	switch {
	case reason == proto.Reason_TAKEN_OVER || reason == proto.Reason_KICKED,
		reason == proto.Reason_SHUTTING_DOWN || reason == proto.Reason_MAP_CLOSED:
		s.dropFor(reason)
	case reason == proto.Reason_SESSION_OVER:
		s.login.refuse(sessionOver)
	case reason != proto.Reason_NONE:
		s.out.refuse(plainRefusal(reason))
	case was == managing:
		s.ask(managing, request{task: listCharacters, account: s.account})
	default:
		s.out.send(&proto.ServerMessage{Body: &proto.ServerMessage_Left{Left: &proto.Left{}}})
	}
}

// redirect sends the client to another node. The roster has already ended the route.
func (s *session) redirect(now time.Time, r shard.Redirect) {
	if s.phase != playing && s.phase != leaving {
		s.ended(proto.Reason_CHARACTER_ONLINE)
		return
	}
	if r.Stay != 0 && r.Stay != s.route.Serial {
		s.sendToken(now, r.Stay)
	}
	// Without a node to go to, the client takes the link for lost, and resumes.
	if node := s.gateway.peers.Load().nodes[r.To]; node != nil {
		// A route is redirected once, so its serial serves as the nonce.
		ticket := s.gateway.tokens.ticket(now, r, s.route.Serial, s.claimTo(r.Stay))
		s.out.send(&proto.ServerMessage{Body: &proto.ServerMessage_Redirect{Redirect: &proto.Redirect{
			Node: node, Ticket: ticket, Applied: r.Applied,
		}}})
		s.lingers, s.heard = true, now
	}
	s.phase, s.route = over, nil
}

// claimTo returns the claim to a stay of the route's character.
func (s *session) claimTo(stay uint64) claim {
	return claim{account: s.account, character: s.route.Character(), serial: stay, stamp: passwordStamp(s.account)}
}

func (s *session) sendToken(now time.Time, stay uint64) {
	token := s.gateway.tokens.resumeToken(now, s.claimTo(stay))
	s.out.send(&proto.ServerMessage{Body: &proto.ServerMessage_ResumeToken{ResumeToken: token}})
}

// countCommand drops a client that has misnumbered a command.
func (s *session) countCommand(seq uint32) {
	s.seq++
	if seq != s.seq {
		s.drop(proto.Reason_GARBLED, fmt.Sprintf("command %d came when %d was due", seq, s.seq))
	}
}

func (s *session) command(c zoneio.Command) {
	s.countCommand(c.Seq)
	if s.phase == over {
		return
	}
	if c.Message != nil {
		c.Sender = s.sender(c.Message.GetSay())
	}
	taken := s.route.Push(c)
	if !taken {
		s.dropAsUnanswered()
	}
}

// dropAsUnanswered drops a client that keeps sending commands while none can be answered.
func (s *session) dropAsUnanswered() {
	most := s.config.Limits.Queue + shard.MaxShed
	s.drop(proto.Reason_FLOODING,
		fmt.Sprintf("at most %d commands may wait for an answer; send none while queued", most))
}

// chunkOf returns the part of data with a number, or nil, and how many parts there are.
func chunkOf(data []byte, number uint32) (chunk []byte, chunks uint32) {
	chunks = uint32((len(data) + chunkSize - 1) / chunkSize)
	if number >= chunks {
		return nil, chunks
	}
	chunk = data[number*chunkSize:]
	return chunk[:min(len(chunk), chunkSize)], chunks
}

func (s *session) sendChunk(get *proto.GetMap) {
	served := s.gateway.world.Load().maps[string(get.Hash)]
	data := served.data
	switch {
	case data == nil:
		s.out.refuse(refusal(proto.Reason_NO_SUCH_MAP, "no map has that hash"))
		return
	case get.Json && !s.speaksJSON:
		s.out.refuse(refusal(proto.Reason_INVALID, "a map in JSON needs the subprotocol "+proto.JSONSubprotocol))
		return
	case get.Json:
		data = served.json()
	}
	chunk, chunks := chunkOf(data, get.Chunk)
	if chunk == nil {
		s.out.refuse(refusal(proto.Reason_INVALID, fmt.Sprintf("the map's chunks are 0 to %d", chunks-1)))
		return
	}
	withinQuota := s.visit.Fetch(s.heard, len(chunk))
	if !withinQuota {
		s.drop(proto.Reason_FLOODING, "too many maps have been fetched from your address; keep those that you have")
		return
	}
	s.out.send(&proto.ServerMessage{Body: &proto.ServerMessage_MapChunk{MapChunk: &proto.MapChunk{
		Hash: get.Hash, Chunk: get.Chunk, Chunks: chunks, Data: chunk,
	}}})
}
