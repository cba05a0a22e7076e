package cluster

import (
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"golang.org/x/crypto/chacha20poly1305"

	"github.com/tickhold/tickhold/shard"
)

// kind is whom a message is for.
type kind uint8

const (
	published kind = iota // the node
	enveloped             // the bus: an [envelope]
)

// header starts each frame, which is one message of NATS and a fragment of one of ours.
type header struct {
	From shard.NodeID
	// Seq counts the frames of From, whoever they are for.
	Seq         uint64
	Kind        kind
	First, Last bool
}

const (
	maxFrame = 64 << 10
	// overhead is the size of a frame with no data.
	overhead = chacha20poly1305.NonceSizeX + 8 + 8 + 3 + chacha20poly1305.Overhead
)

// seal is what a realm's secret gives: its subjects, and the key to its frames.
type seal struct {
	prefix string
	cipher cipher.AEAD
}

func newSeal(secret string) seal {
	realm, key := sha256.Sum256([]byte("subjects:"+secret)), sha256.Sum256([]byte("frames:"+secret))
	aead, _ := chacha20poly1305.NewX(key[:]) // it fails only for a key of another size
	return seal{fmt.Sprintf("tickhold.%x.", realm[:8]), aead}
}

func (s seal) subject(to shard.NodeID) string {
	if to == 0 {
		return s.prefix + "all"
	}
	return fmt.Sprint(s.prefix, to)
}

// encrypt returns a frame that can be decrypted only under the same subject.
func (s seal) encrypt(subject string, h header, data []byte) []byte {
	nonce := make([]byte, s.cipher.NonceSize(), overhead+len(data))
	rand.Read(nonce)
	plain, _ := binary.Append(nonce[len(nonce):], binary.BigEndian, h) // its size is fixed
	return s.cipher.Seal(nonce, nonce, append(plain, data...), []byte(subject))
}

func (s seal) decrypt(subject string, frame []byte) (h header, data []byte, ok bool) {
	if len(frame) < overhead {
		return h, nil, false
	}
	nonce, sealed := frame[:s.cipher.NonceSize()], frame[s.cipher.NonceSize():]
	plain, err := s.cipher.Open(sealed[:0], nonce, sealed, []byte(subject))
	if err != nil {
		return h, nil, false
	}
	n, err := binary.Decode(plain, binary.BigEndian, &h)
	return h, plain[n:], err == nil
}
