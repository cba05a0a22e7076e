package client

import "github.com/tickhold/tickhold/proto"

// ReadLeaderboard returns the command that asks for count standings from a rank on, and for the character's own with
// some neighbours on each side. The answer becomes the LeaderboardPage of the [View].
func ReadLeaderboard(kind string, from, count, around uint32) *proto.Command {
	read := &proto.ReadLeaderboard{Kind: kind, From: from, Count: count, Around: around}
	return &proto.Command{Action: &proto.Command_ReadLeaderboard{ReadLeaderboard: read}}
}
