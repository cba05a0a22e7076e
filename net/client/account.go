package client

import (
	"context"
	"errors"

	"github.com/tickhold/tickhold/proto"
)

// LoginByJWT returns the request that logs in with a token of the game's site, or of its OpenID provider.
func LoginByJWT(token string) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_Jwt{Jwt: token}}
}

// All that follows needs a login, and no character in the world.

// ChangePassword returns the request that changes the password, and logs the account's other clients out.
func ChangePassword(password, newPassword string) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_ChangePassword{
		ChangePassword: &proto.ChangePassword{Password: password, NewPassword: newPassword},
	}}
}

// RegisterGuest returns the request that gives a guest's account a name and a password in place of its key.
func RegisterGuest(name, password string) *proto.ClientMessage {
	return &proto.ClientMessage{
		Body: &proto.ClientMessage_RegisterGuest{RegisterGuest: &proto.Credentials{Name: name, Password: password}},
	}
}

// LinkGuest returns the request after which the JWTs of a token's subject log in to a guest's account, and its key
// does not.
func LinkGuest(token string) *proto.ClientMessage {
	return &proto.ClientMessage{Body: &proto.ClientMessage_LinkGuest{LinkGuest: token}}
}

// LogOutEverywhere logs out every client of the account, which ends this connection too.
func (c *Conn) LogOutEverywhere(ctx context.Context) error {
	request := &proto.ClientMessage_LogOutEverywhere{LogOutEverywhere: &proto.LogOutEverywhere{}}
	return c.requestGoodbye(ctx, &proto.ClientMessage{Body: request}, proto.Reason_LOGGED_OUT)
}

// DeleteAccount deletes the account and its characters for good, which ends the connection. It needs the account's
// password, if that has one.
func (c *Conn) DeleteAccount(ctx context.Context, password string) error {
	request := &proto.ClientMessage_DeleteAccount{DeleteAccount: &proto.DeleteAccount{Password: password}}
	return c.requestGoodbye(ctx, &proto.ClientMessage{Body: request}, proto.Reason_ACCOUNT_DELETED)
}

// requestGoodbye sends a request that succeeds with a Goodbye.
func (c *Conn) requestGoodbye(ctx context.Context, request *proto.ClientMessage, success proto.Reason) error {
	err := c.Request(ctx, request)
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Reason == success {
		return nil
	}
	return err
}

// ExportAccount returns the account's data, as JSON.
func (c *Conn) ExportAccount(ctx context.Context) (data []byte, err error) {
	for next, count := uint32(0), uint32(1); next < count && err == nil; next++ {
		request := &proto.ClientMessage_ExportAccount{ExportAccount: &proto.ExportAccount{Chunk: next}}
		c.mustSend(&proto.ClientMessage{Body: request})
		err = c.until(ctx, func(m *proto.ServerMessage) bool {
			data, count = append(data, m.GetExport().GetData()...), m.GetExport().GetChunks()
			return m.GetExport() != nil
		})
	}
	if err != nil {
		return nil, err
	}
	return data, nil
}
