package number

import "math"

// Go's powers and logarithms are often a digit off in the last place, where C's are the nearest number. That shows
// as soon as a script rounds: math.floor(math.log10(1000)) would be 2. So these work with twice the precision, and
// round once.

// wide is a number that is the sum of a float64 and a much smaller one.
type wide struct{ high, low float64 }

var (
	ln2    = wide{math.Ln2, 2.3190468138462996e-17}
	log10E = wide{math.Log10E, 1.098319650216765e-17}
)

func exactSum(a, b float64) wide {
	sum := a + b
	part := sum - a
	return wide{sum, (a - (sum - part)) + (b - part)}
}

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	return exactSum(product, math.FMA(a.high, b.high, -product)+float64(a.high*b.low)+float64(a.low*b.high))
}

func (a wide) over(b float64) wide {
	quotient := a.high / b
	return exactSum(quotient, (math.FMA(-quotient, b, a.high)+a.low)/b)
}

// expm1 returns e^x - 1, for an x between -1 and 1.
func expm1(x wide) wide {
	const halvings, terms = 5, 12
	x = x.over(1 << halvings)
	sum := wide{}
	for i := terms; i > 0; i-- {
		sum = sum.plus(wide{high: 1}).times(x).over(float64(i))
	}
	for range halvings {
		sum = sum.times(sum.plus(wide{high: 2}))
	}
	return sum
}

func exp(x wide) float64 {
	twos := math.Round(x.high / math.Ln2)
	return math.Ldexp(expm1(x.plus(ln2.times(wide{high: -twos}))).plus(wide{high: 1}).high, int(twos))
}

// log improves Go's logarithm by a step of Newton's method. x is positive and finite.
func log(x float64) wide {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = fraction*2, twos-1
	}
	guess := math.Log(fraction)
	rest := expm1(wide{high: -guess}).times(wide{high: fraction}).plus(wide{high: fraction - 1})
	return ln2.times(wide{high: float64(twos)}).plus(rest.plus(wide{high: guess}))
}

// Exp returns e to the power of x.
func Exp(x float64) float64 {
	if math.Abs(x) < 800 {
		return exp(wide{high: x})
	}
	return math.Exp(x)
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if x > 0 && Finite(x) {
		return log(x).high
	}
	return math.Log(x)
}

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 {
	if x > 0 && Finite(x) {
		return log(x).times(log10E).high
	}
	return math.Log10(x)
}

// Power is the operator ^. It reports whether it had to take the slow way.
func Power(x, y float64) (result float64, slow bool) {
	rough := math.Pow(x, y)
	exact := x == math.Trunc(x) && y == math.Trunc(y) && y >= 0 && math.Abs(rough) < 1<<53
	if exact || y == 2 || y == 0.5 || rough == 0 || !Finite(rough) || !Finite(x) || !(math.Abs(y) < 1<<63) {
		return rough, false
	}
	return math.Copysign(exp(log(math.Abs(x)).times(wide{high: y})), rough), true
}
