package admin

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/realmio"
)

const (
	keyHeader, repeatHeader = "Idempotency-Key", "Idempotent-Replayed"
	// longestRequest is the age at which a request with no answer, other than a reload, must have been cut off.
	longestRequest = time.Minute
	// The time between two looks at the database for the end of a request grows from the first of these to the second.
	firstPause, longestPause = 2 * time.Millisecond, 100 * time.Millisecond
)

var (
	validKey = regexp.MustCompile(`^[ -~]{1,200}$`)

	errRepeat   = errors.New("it was a repeat, and got the first answer")
	errOtherUse = refuse(http.StatusUnprocessableEntity,
		"nothing was done, as this %s was used for another request; give each request a key of its own", keyHeader)
)

// holdsSecrets is a body or an answer with a password or a token.
type holdsSecrets interface{ withoutSecrets() any }

// keyedRequest is a request that acts once, however often it is sent.
//
// The database has only hashes of its key and of itself, and an answer that is encrypted with the key. For a request
// with a secret, the caller's credential goes into those too, as a key may be easy to guess.
type keyedRequest struct {
	*router
	row    store.AdminRequest
	cipher cipher.AEAD
	// limit is how long the request can take.
	limit time.Duration
}

func hasKey(r *http.Request) bool {
	return r.Method != http.MethodGet && r.Method != http.MethodHead && len(r.Header.Values(keyHeader)) > 0
}

func hashOf(parts ...string) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return sum[:]
}

// keyOf gives a request that has no key one that nobody else knows, under no caller's name.
func keyOf[Out any](a *router, r *http.Request, in any) (*keyedRequest, error) {
	name, key := "", rand.Text()
	if hasKey(r) {
		name, key = callerOf(r).name, r.Header.Get(keyHeader)
		if !validKey.MatchString(key) || len(r.Header.Values(keyHeader)) > 1 {
			return nil, refuse(http.StatusBadRequest, "send one %s, of 1 to 200 plain ASCII characters", keyHeader)
		}
	}
	var credential string
	_, inBody := in.(holdsSecrets)
	if _, inAnswer := any(*new(Out)).(holdsSecrets); inBody || inAnswer {
		credential = callerOf(r).credential
	}
	body, err := canonical(in)
	if err != nil {
		return nil, err
	}
	request := hashOf("request", key, credential, r.Method, r.URL.Path, r.URL.Query().Encode(), body)
	k := &keyedRequest{router: a, limit: longestRequest, row: store.AdminRequest{
		Caller: name, KeyHash: hex.EncodeToString(hashOf("key", name, key)), Fingerprint: hex.EncodeToString(request),
	}}
	if r.URL.Path == "/api/reload" {
		k.limit = reloadTimeout
	}
	block, err := aes.NewCipher(hashOf("answer", name, key, credential))
	if err == nil {
		k.cipher, err = cipher.NewGCMWithRandomNonce(block)
	}
	return k, err
}

// canonical returns a body as JSON that does not depend on its spaces, or on the order of its fields.
func canonical(body any) (string, error) {
	text, err := json.Marshal(body)
	if err != nil {
		return "", err
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return "", err
	}
	text, err = json.Marshal(value)
	return string(text), err
}

func (k *keyedRequest) seal(answer response) string {
	text, _ := json.Marshal(answer) // its body is JSON already
	return base64.StdEncoding.EncodeToString(k.cipher.Seal(nil, nil, text, nil))
}

// repeatOf returns the answer that seal has made.
func (k *keyedRequest) repeatOf(sealed string) response {
	answer := response{outcome: errRepeat, repeat: true}
	text, err := base64.StdEncoding.DecodeString(sealed)
	if err == nil {
		text, err = k.cipher.Open(nil, nil, text, nil)
	}
	if err != nil || json.Unmarshal(text, &answer) != nil {
		return responseOf(nil, refuse(http.StatusInternalServerError, "it was a repeat, but the first answer is damaged"))
	}
	return answer
}

// begin claims the key, or fails with [store.ErrKeyTaken].
func (k *keyedRequest) begin(ctx context.Context, op *store.Submission) error {
	err := k.Store.AdminRequests.Begin(ctx, k.row, op, k.Keys)
	switch {
	case errors.Is(err, store.ErrTooMany):
		return refuse(http.StatusTooManyRequests, "nothing was done, as this caller has %d keys already; "+
			"raise idempotency.max_keys, or wait until some are past idempotency.retention", k.Keys.Rows)
	case errors.Is(err, realmio.Busy):
		return refuse(http.StatusServiceUnavailable, "nothing was done, as too many changes wait for the database")
	}
	return err
}

// find returns the row of the first request with the key, if that was the same request.
func (k *keyedRequest) find(ctx context.Context) (store.AdminRequest, error) {
	first, err := k.Store.AdminRequests.Find(ctx, k.row.KeyHash)
	if err == nil && first.Fingerprint != k.row.Fingerprint {
		err = errOtherUse
	}
	return first, err
}

// end saves an answer. It returns that, or the one that a repeat has saved first.
func (k *keyedRequest) end(ctx context.Context, answer response) (response, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	own := k.seal(answer)
	first, err := k.Store.AdminRequests.End(ctx, k.row.KeyHash, own)
	if err == nil && first != own {
		answer = k.repeatOf(first)
	}
	return answer, err
}

// runOnce calls do, unless a request with the key has begun. Its effect and its answer do not share a commit, so what
// has been cut off is never tried again.
func (k *keyedRequest) runOnce(ctx context.Context, do func() response) response {
	if err := k.begin(ctx, nil); errors.Is(err, store.ErrKeyTaken) {
		return k.awaitFirst(ctx)
	} else if err != nil {
		return responseOf(nil, err)
	}
	answer := do()
	if answer.Status == http.StatusServiceUnavailable { // which would have the caller send this key for ever
		answer = responseOf(nil, uncertain(answer.outcome.Error()))
	}
	answer, _ = k.end(ctx, answer) // it is true all the same, and a repeat will hear that it was cut off
	return answer
}

func uncertain(cause string) error {
	return refuse(http.StatusInternalServerError, "%s; see whether it was done, and if not send it with a new key", cause)
}

func (k *keyedRequest) awaitFirst(ctx context.Context) response {
	var first store.AdminRequest
	err := await(ctx, func() (ended bool, err error) {
		first, err = k.find(ctx)
		beforeStart := k.Bus == nil && first.Age > time.Since(k.started)+time.Millisecond
		if err == nil && first.Answer == "" && (first.Age > k.limit || beforeStart) {
			err = uncertain("the first request with this key was cut off")
		}
		return first.Answer != "", err
	})
	if err != nil && ctx.Err() != nil {
		err = refuse(http.StatusServiceUnavailable, "the first request with this key is still running; send it again")
	}
	if err != nil {
		return responseOf(nil, err)
	}
	return k.repeatOf(first.Answer)
}

// await calls look until that reports true or fails, or ctx ends.
func await(ctx context.Context, look func() (bool, error)) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		if done, err := look(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
