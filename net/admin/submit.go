package admin

import (
	"context"
	"errors"
	"net/http"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/realmio"
)

// submission is a route whose effect is an operation on the realm's shared state. That shares a commit with the
// request's key, so a crash at any moment neither loses it nor has a repeat apply it again.
type submission[In, Out any] struct {
	// direct, if set, serves a request that has no key, unless it fails with [errSubmit].
	direct func(*http.Request, In) (Out, error)
	// prepare checks a request and changes nothing. A repeat skips it.
	prepare func(*http.Request, In) (store.Submission, error)
	// answer tells of the operation's outcome, and changes nothing. Until one has been saved, each repeat calls it.
	answer func(*http.Request, In, realmio.Outcome) (Out, error)
}

var errSubmit = errors.New("the request needs an operation")

// keyHash is the key, in the context of a submission's request, of what names that in the database.
type keyHash struct{}

func keyHashOf(r *http.Request) string {
	hash, _ := r.Context().Value(keyHash{}).(string)
	return hash
}

// submitRoute serves a pattern with a submission.
func submitRoute[In, Out any](a *router, pattern string, s submission[In, Out]) {
	serve[In, Out](a, pattern, func(r *http.Request, in In) response {
		if s.direct != nil && !hasKey(r) {
			if out, err := s.direct(r, in); !errors.Is(err, errSubmit) {
				return responseOf(out, err)
			}
		}
		k, err := keyOf[Out](a, r, in)
		if err != nil {
			return responseOf(nil, err)
		}
		if !hasKey(r) {
			defer k.forget(r.Context())
		}
		return responseOf(s.run(k, r.WithContext(context.WithValue(r.Context(), keyHash{}, k.row.KeyHash)), in))
	})
}

func (s submission[In, Out]) run(k *keyedRequest, r *http.Request, in In) (response, error) {
	ctx := r.Context()
	first, err := k.find(ctx)
	if errors.Is(err, store.ErrNotFound) {
		if err = s.begin(k, r, in); err != nil && !errors.Is(err, store.ErrKeyTaken) {
			return response{}, err
		}
		first, err = k.find(ctx)
	}
	if err != nil {
		return response{}, err
	} else if first.Answer != "" {
		return k.repeatOf(first.Answer), nil
	}
	outcome, err := k.Node.AwaitOutcome(ctx, k.Store.SharedState, first.Ticket)
	if errors.Is(err, store.ErrNotFound) { // A call may wait for a login for longer than its outcome is kept.
		var accepted bool
		if accepted, err = k.Store.AdminRequests.HasCall(ctx, k.row.KeyHash); !accepted && err == nil {
			return response{}, refuse(http.StatusInternalServerError,
				"the first request with this key was applied, too long ago to know its result")
		}
	}
	if err != nil {
		return response{}, errUnfinished
	}
	answer := responseOf(s.answer(r, in, outcome))
	if answer.Status == http.StatusServiceUnavailable || answer.Status == http.StatusAccepted || !hasKey(r) {
		return answer, nil
	}
	return k.end(ctx, answer)
}

var errUnfinished = refuse(http.StatusServiceUnavailable,
	"the request is saved, and is still being carried out; send it again only with the same %s", keyHeader)

// begin saves the key with the operation. If the request is refused, it saves the key with that answer, and returns it.
func (s submission[In, Out]) begin(k *keyedRequest, r *http.Request, in In) error {
	op, err := s.prepare(r, in)
	if err == nil {
		return k.begin(r.Context(), &op)
	}
	if answer := responseOf(nil, err); hasKey(r) && answer.Status < http.StatusInternalServerError {
		k.row.Answer = k.seal(answer)
		if failure := k.begin(r.Context(), nil); failure != nil {
			return failure
		}
	}
	return err
}

func (k *keyedRequest) forget(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	_ = k.Store.AdminRequests.Forget(ctx, k.row.KeyHash) // or else it goes with its age
}

// refusalOf puts into words the refusals that any operation with a delivery may meet. It returns nil for a success.
func refusalOf(r *http.Request, outcome realmio.Outcome) error {
	switch outcome.Refusal {
	case "":
		return nil
	case realmio.NoSuchCharacter:
		return orNoSuchCharacter(r, store.ErrNotFound)
	case realmio.Busy:
		return refuse(http.StatusConflict,
			"nothing was done, as %d deliveries wait already; try later, with a new key", store.MaxFromOutside)
	}
	return refuse(http.StatusInternalServerError, "nothing was done, and the server's log says why: %s", outcome.Refusal)
}
