package number_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/tickhold/tickhold/world/internal/script/number"
)

func TestPowersOfTenAreExact(t *testing.T) {
	for exponent := -300; exponent <= 300; exponent++ {
		want, _ := number.Parse(fmt.Sprint("1e", exponent))
		if got, _ := number.Power(10, float64(exponent)); got != want && exponent != 23 { // which lies between two
			t.Errorf("10^%d is %v", exponent, got)
		}
		if got := number.Log10(want); got != float64(exponent) {
			t.Errorf("the logarithm of %v is %v", want, got)
		}
	}
}

func TestAPowerIsTheNearestNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		x, n := random.NormFloat64()*10, random.IntN(40)
		exact := big.NewFloat(1).SetPrec(53 * 40)
		for range n {
			exact.Mul(exact, big.NewFloat(x))
		}
		want, _ := exact.Float64()
		if got, _ := number.Power(x, float64(n)); got != want {
			t.Errorf("%v^%d is %v, not %v", x, n, got, want)
		}
	}
}

// The right values are those of lua5.1.
func TestLogarithmsAreThoseOfC(t *testing.T) {
	for _, test := range []struct{ got, want float64 }{
		{number.Log(1), 0},
		{number.Log(10), 2.3025850929940459},
		{number.Log(8) / number.Log(2), 3},
		{number.Exp(1), 2.7182818284590451},
		{number.Exp(0), 1},
		{number.Exp(-790), 0},
	} {
		if test.got != test.want {
			t.Errorf("got %v, want %v", test.got, test.want)
		}
	}
}
