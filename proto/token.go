package proto

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"time"
)

// BotPrefix starts the name of every bot's character, and of nobody else's.
const BotPrefix = "bot-"

// SignBotToken returns a token that logs in to the bot account name until it
// expires: "NAME:UNIX_SECONDS:SIGNATURE", signed with HMAC-SHA256.
func SignBotToken(key, name string, expires time.Time) string {
	claim := name + ":" + strconv.FormatInt(expires.Unix(), 10)
	return claim + ":" + sign(key, claim)
}

// VerifyBotToken returns the account that a token names, if key signed it and
// it has not expired.
func VerifyBotToken(key, token string, now time.Time) (name string, ok bool) {
	parts := strings.Split(token, ":")
	if key == "" || len(parts) != 3 {
		return "", false
	}
	expires, err := strconv.ParseInt(parts[1], 10, 64)
	signed := hmac.Equal([]byte(parts[2]), []byte(sign(key, parts[0]+":"+parts[1])))
	if err != nil || !signed || now.Unix() > expires {
		return "", false
	}
	return parts[0], true
}

func sign(key, claim string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(claim))
	return hex.EncodeToString(mac.Sum(nil))
}
