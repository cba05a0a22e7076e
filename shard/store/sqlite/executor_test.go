package sqlite

import (
	"database/sql/driver"
	"math"
	"testing"
	"time"
)

type spelledNumber int

func (*spelledNumber) Value() (driver.Value, error) { return "one", nil }

func TestArgumentsAreConvertedAsPackageSQLWould(t *testing.T) {
	for _, arg := range []any{
		nil, 7, "text", new(int32(-7)), new(time.Second), new(true), new("text"), (*int)(nil),
		new(spelledNumber(1)), new(uint64(7)), new(uint64(math.MaxUint64)), new(struct{}),
	} {
		got, err := driverValue(arg)
		want, wantErr := driver.DefaultParameterConverter.ConvertValue(arg)
		if got != want || (err == nil) != (wantErr == nil) {
			t.Errorf("a %T gives %v, %v; want %v, %v", arg, got, err, want, wantErr)
		}
	}
}
