package social

// maxHeld is how many lines of chat wait for a client that is away.
const maxHeld = 50

// AppendTo adds the message to those that wait for a client. If there are too many, the oldest is dropped.
func (m Message) AppendTo(held [][]byte) [][]byte {
	return append(held[max(0, len(held)+1-maxHeld):], m.Frames)
}
