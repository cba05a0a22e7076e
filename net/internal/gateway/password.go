package gateway

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/tickhold/tickhold/proto"
)

// Passwords says how passwords are hashed, with argon2id.
type Passwords struct {
	// MemoryKiB and Passes are the cost of a new hash. Each hash records its own.
	MemoryKiB, Passes int
	// Workers is how many hashes run at once, and Queue how many may wait.
	Workers, Queue int
}

const (
	minPassword, maxPassword = 8, 256 // in characters
	saltSize, keySize        = 16, 32
	// hashFormat is the PHC string format, which other tools read too.
	hashFormat = "$argon2id$v=19$m=%d,t=%d,p=1$%s"
)

var phcBase64 = base64.RawStdEncoding

func checkPassword(password string) error {
	if n := utf8.RuneCountInString(password); n < minPassword || n > maxPassword {
		return refusal(proto.Reason_BAD_PASSWORD,
			fmt.Sprintf("a password has %d to %d characters", minPassword, maxPassword))
	}
	return nil
}

func (p Passwords) hash(password string) string {
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt) // it never fails
	return p.hashWith(password, salt)
}

// hashWith normalizes the password, because keyboards differ in how they encode accents.
func (p Passwords) hashWith(password string, salt []byte) string {
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, uint32(p.Passes), uint32(p.MemoryKiB), 1, keySize)
	saltAndKey := phcBase64.EncodeToString(salt) + "$" + phcBase64.EncodeToString(key)
	return fmt.Sprintf(hashFormat, p.MemoryKiB, p.Passes, saltAndKey)
}

func passwordMatches(password, hash string) bool {
	var (
		cost       Passwords
		saltAndKey string
	)
	_, err := fmt.Sscanf(hash, hashFormat, &cost.MemoryKiB, &cost.Passes, &saltAndKey)
	if err != nil || cost.Passes < 1 {
		return false
	}
	encodedSalt, _, _ := strings.Cut(saltAndKey, "$")
	salt, err := phcBase64.DecodeString(encodedSalt)
	return err == nil && subtle.ConstantTimeCompare([]byte(cost.hashWith(password, salt)), []byte(hash)) == 1
}
