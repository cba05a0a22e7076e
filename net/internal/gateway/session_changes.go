package gateway

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold/proto"
)

// exportLife is how long a session keeps an export whose client has not fetched all of it.
const exportLife = time.Minute

// heldExport is the one that a client is fetching.
type heldExport struct {
	data []byte
	made time.Time
}

// manageAccount handles a message about the account itself.
func (s *session) manageAccount(now time.Time, m *proto.ClientMessage) {
	if s.config.Accounts == nil {
		s.out.refuse(refusal(proto.Reason_FORBIDDEN, "accounts cannot be changed or exported here"))
		return
	}
	r := request{account: s.account}
	switch body := m.Body.(type) {
	case *proto.ClientMessage_ExportAccount:
		s.exportAccount(body.ExportAccount.GetChunk())
		return
	case *proto.ClientMessage_ChangePassword:
		r.task, r.name = changePassword, s.account.Name
		r.password, r.newPassword = body.ChangePassword.GetPassword(), body.ChangePassword.GetNewPassword()
	case *proto.ClientMessage_RegisterGuest:
		r.task, r.name, r.newPassword = registerGuest, body.RegisterGuest.GetName(), body.RegisterGuest.GetPassword()
	case *proto.ClientMessage_LinkGuest:
		r.task, r.password = linkGuest, body.LinkGuest
	case *proto.ClientMessage_LogOutEverywhere:
		r.task = logOutEverywhere
	case *proto.ClientMessage_DeleteAccount:
		r.task, r.name, r.password = deleteAccount, s.account.Name, body.DeleteAccount.GetPassword()
	}
	s.login.attempt(now, r)
}

// changed ends the wait for a change of the account. The session outlives the logout that its own new password causes.
func (s *session) changed(now time.Time, r reply) {
	switch {
	case r.refusal != proto.Reason_NONE:
		s.login.takeAccount(s.account, now)
	case r.task == deleteAccount && r.deleted:
		s.drop(proto.Reason_ACCOUNT_DELETED, "the account has been deleted")
	case r.task == deleteAccount:
		s.dropFor(proto.Reason_ACCOUNT_DELETED)
	case r.task == logOutEverywhere:
		s.dropFor(proto.Reason_LOGGED_OUT)
	default:
		s.login.takeAccount(r.account, now)
	}
}

func (s *session) exportAccount(chunk uint32) {
	if chunk == 0 {
		s.export = nil
		s.ask(managing, request{task: exportAccount, account: s.account})
		return
	}
	s.sendExport(chunk)
}

func (s *session) sendExport(chunk uint32) {
	if s.export == nil {
		s.out.refuse(refusal(proto.Reason_INVALID, "no export is under way; start with chunk 0"))
		return
	}
	data, chunks := chunkOf(s.export.data, chunk)
	if data == nil {
		s.out.refuse(refusal(proto.Reason_INVALID, fmt.Sprintf("the export's chunks are 0 to %d", chunks-1)))
		return
	}
	if chunk == chunks-1 {
		s.export = nil
	}
	s.out.send(&proto.ServerMessage{Body: &proto.ServerMessage_Export{Export: &proto.ExportChunk{
		Chunk: chunk, Chunks: chunks, Data: data,
	}}})
}
