package realmio

const (
	// KeySpace is the space of a game's own keys, among the shared [Values].
	KeySpace = "key"
	// MaxKeys is how many of those a realm may have.
	MaxKeys = 10_000
	// MaxSum is the greatest size of a sum. Up to there every whole number is exact.
	MaxSum = 1<<53 - 1
)

// KeyVerb is what a [ChangeKey] does.
type KeyVerb string

// The verbs.
const (
	Set           KeyVerb = "set"
	Add           KeyVerb = "add"
	CompareAndSet KeyVerb = "compare_and_set"
)

// ChangeKey is the operation that changes one of a game's keys. Its outcome has a [KeyChange].
type ChangeKey struct {
	Verb KeyVerb
	Key  string
	// These are JSON whose objects have their keys in order, or empty for no value. Value is the amount of an [Add].
	Value, Expected string
	Reply           Reply
}

// Kind implements [Message].
func (ChangeKey) Kind() string { return "change_key" }

// KeyChange is a key's value before and after a [ChangeKey]. The two are the same after a refusal.
type KeyChange struct{ Previous, Value string }

// The refusals of a [ChangeKey].
const (
	NotAsExpected Refusal = "not_as_expected"
	NotANumber    Refusal = "not_a_number"
	SumTooLarge   Refusal = "sum_too_large"
	TooManyKeys   Refusal = "too_many_keys"
)
