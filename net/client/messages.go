package client

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// Register returns the request that makes an account and logs in to it.
func Register(name, password string) *proto.ClientMessage {
	return &proto.ClientMessage{
		Body: &proto.ClientMessage_Register{Register: &proto.Credentials{Name: name, Password: password}},
	}
}

// Login returns the request that logs in with a password.
func Login(name, password string) *proto.ClientMessage {
	return &proto.ClientMessage{
		Body: &proto.ClientMessage_Login{Login: &proto.Credentials{Name: name, Password: password}},
	}
}

// LoginByKey returns the request that logs in with the login key of an earlier [proto.Account].
func LoginByKey(key string) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_LoginKey{LoginKey: key}}
}

// Guest returns the request that logs in with a guest's key, or with "" as a new guest.
func Guest(key string) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_Guest{Guest: key}}
}

// BotLogin returns the request that logs in with a token from [proto.SignBotToken].
func BotLogin(token string) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_BotToken{BotToken: token}}
}

// Resume returns the request that logs in and enters with a [Session.Token].
func Resume(token string) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_Resume{Resume: token}}
}

// CreateCharacter returns the request that adds a character to the account.
func CreateCharacter(name string) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_CreateCharacter{CreateCharacter: name}}
}

// DeleteCharacter returns the request that deletes a character for good.
func DeleteCharacter(id uint64) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_DeleteCharacter{DeleteCharacter: id}}
}

// Enter returns the request that brings a character into the world.
func Enter(id uint64) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_Enter{Enter: id}}
}

// Leave returns the request that takes the character out of the world.
func Leave() *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_Leave{Leave: &proto.Leave{}}}
}

// Ping returns a request that is answered once all earlier commands are queued.
func Ping(stamp uint64) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_Ping{Ping: &proto.Ping{Stamp: stamp}}}
}

// Steer returns the command to walk in a direction, or to stop with (0, 0).
func Steer(x, y int32) *proto.Command {
	return &proto.Command{Action: &proto.Command_Steer{Steer: &proto.Direction{X: x, Y: y}}}
}

// Walk returns the command to walk to a cell.
func Walk(to nav.Cell) *proto.Command {
	return &proto.Command{Action: &proto.Command_Walk{Walk: &proto.Cell{X: to.X, Y: to.Y}}}
}

// Attack returns the command to strike an entity once.
func Attack(id uint64) *proto.Command {
	return &proto.Command{Action: &proto.Command_Attack{Attack: id}}
}

// Cast returns the command to use a skill on an entity, or with 0 on the one that is selected.
func Cast(skill string, target uint64) *proto.Command {
	return &proto.Command{Action: &proto.Command_Cast{Cast: &proto.Cast{Skill: skill, Target: target}}}
}

// Assign returns the command to fill or empty a slot of the quickbar.
func Assign(s *proto.Shortcut) *proto.Command {
	return &proto.Command{Action: &proto.Command_Assign{Assign: s}}
}

// Say returns the command to speak to everyone in sight.
func Say(text string) *proto.Command { return &proto.Command{Action: &proto.Command_Say{Say: text}} }

// AskWay returns the command that asks for the next waypoint towards a place.
func AskWay(to *proto.Place) *proto.Command {
	return &proto.Command{Action: &proto.Command_AskWay{AskWay: to}}
}

// ChangeShard returns the command to move to a shard of this map, or any other with 0.
func ChangeShard(number uint32) *proto.Command {
	return &proto.Command{Action: &proto.Command_ChangeShard{ChangeShard: number}}
}

// ForceShard returns the test command that is [ChangeShard] with no cooldown.
func ForceShard(number uint32) *proto.Command {
	return &proto.Command{Action: &proto.Command_ForceShard{ForceShard: number}}
}

// Release returns the command with which the dead go to a graveyard.
func Release() *proto.Command {
	return &proto.Command{Action: &proto.Command_Release{Release: &proto.Release{}}}
}

// Revive returns the command to come back to life in a way.
func Revive(way proto.Revival) *proto.Command {
	return &proto.Command{Action: &proto.Command_Revive{Revive: way}}
}

// Teleport returns the test command to go straight to a place.
func Teleport(to *proto.Place) *proto.Command {
	return &proto.Command{Action: &proto.Command_Teleport{Teleport: to}}
}

// TeleportTo returns the test command to go straight to a character.
func TeleportTo(name string) *proto.Command {
	return &proto.Command{Action: &proto.Command_TeleportTo{TeleportTo: name}}
}

// Smite returns the test command that kills the bot with a name in this shard, or
// with a '*' at the end, all whose names start so.
func Smite(name string) *proto.Command {
	return &proto.Command{Action: &proto.Command_Smite{Smite: name}}
}
