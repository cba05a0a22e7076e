package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/tickhold/tickhold/world/realmio"
)

func changeKey(r *round, op realmio.ChangeKey) (any, error) {
	previous, err := r.value(realmio.KeySpace, op.Key)
	if err != nil {
		return nil, err
	}
	value, err := changedValue(previous, op)
	if err == nil && previous == "" && value != "" {
		err = checkRoomForKey(r)
	}
	if err != nil {
		return realmio.KeyChange{Previous: previous, Value: previous}, err
	}
	r.setValue(previous, realmio.Entry{Space: realmio.KeySpace, Name: op.Key, Value: value})
	return realmio.KeyChange{Previous: previous, Value: value}, nil
}

func changedValue(previous string, op realmio.ChangeKey) (string, error) {
	switch op.Verb {
	case realmio.Set:
		return op.Value, nil
	case realmio.CompareAndSet:
		if previous != op.Expected {
			return "", realmio.NotAsExpected
		}
		return op.Value, nil
	case realmio.Add:
		return addNumbers(cmp.Or(previous, "0"), op.Value)
	}
	return "", fmt.Errorf("a key has no verb %q", op.Verb)
}

func addNumbers(first, second string) (string, error) {
	a, firstErr := strconv.ParseFloat(first, 64)
	b, secondErr := strconv.ParseFloat(second, 64)
	if firstErr != nil || secondErr != nil {
		return "", realmio.NotANumber
	}
	if math.Abs(a+b) > realmio.MaxSum {
		return "", realmio.SumTooLarge
	}
	sum, err := json.Marshal(a + b)
	return string(sum), err
}

func checkRoomForKey(r *round) error {
	count, err := r.countValues(realmio.KeySpace)
	if err == nil && count >= realmio.MaxKeys {
		return realmio.TooManyKeys
	}
	return err
}
