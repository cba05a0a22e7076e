package script

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/script/number"
)

const (
	// logarithmCost is the cost of a logarithm or a fractional power, both computed in double-double precision.
	logarithmCost    = 4
	radiansPerDegree = math.Pi / 180
)

var mathLibrary = []member{
	{"abs", unary(math.Abs, 0)},
	{"acos", unary(math.Acos, 0)},
	{"asin", unary(math.Asin, 0)},
	{"atan", unary(math.Atan, 0)},
	{"atan2", func(c call) int { return c.result(lua.LNumber(math.Atan2(c.number(1), c.number(2)))) }},
	{"ceil", unary(math.Ceil, 0)},
	{"cos", unary(math.Cos, 0)},
	{"cosh", unary(math.Cosh, 0)},
	{"deg", unary(func(x float64) float64 { return x / radiansPerDegree }, 0)},
	{"exp", unary(number.Exp, logarithmCost)},
	{"floor", unary(math.Floor, 0)},
	{"fmod", fmod},
	{"frexp", frexp},
	{"ldexp", func(c call) int { return c.result(lua.LNumber(math.Ldexp(c.number(1), c.whole(2)))) }},
	{"log", unary(number.Log, logarithmCost)},
	{"log10", unary(number.Log10, logarithmCost)},
	{"max", extreme(func(a, b float64) bool { return a > b })},
	{"min", extreme(func(a, b float64) bool { return a < b })},
	{"modf", modf},
	{"pow", func(c call) int { return c.result(lua.LNumber(raise(c, c.number(1), c.number(2)))) }},
	{"rad", unary(func(x float64) float64 { return x * radiansPerDegree }, 0)},
	{"random", random},
	{"sin", unary(math.Sin, 0)},
	{"sinh", unary(math.Sinh, 0)},
	{"sqrt", unary(math.Sqrt, 0)},
	{"tan", unary(math.Tan, 0)},
	{"tanh", unary(math.Tanh, 0)},
}

func unary(f func(float64) float64, cost int) builtin {
	return func(c call) int {
		c.charge(cost)
		return c.result(lua.LNumber(f(c.number(1))))
	}
}

// fmod takes a step for each bit of the quotient.
func fmod(c call) int {
	a, b := c.number(1), c.number(2)
	_, high := math.Frexp(a)
	_, low := math.Frexp(b)
	c.charge(max(high-low, 0) / 16)
	return c.result(lua.LNumber(math.Mod(a, b)))
}

func extreme(beats func(a, b float64) bool) builtin {
	return func(c call) int {
		best := c.number(1)
		for i := 2; i <= c.GetTop(); i++ {
			if n := c.number(i); beats(n, best) {
				best = n
			}
		}
		return c.result(lua.LNumber(best))
	}
}

func frexp(c call) int {
	fraction, exponent := math.Frexp(c.number(1))
	return c.results(lua.LNumber(fraction), lua.LNumber(exponent))
}

func modf(c call) int {
	whole, fraction := math.Modf(c.number(1))
	if math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return c.results(lua.LNumber(whole), lua.LNumber(fraction))
}

func random(c call) int {
	if c.GetTop() == 0 {
		return c.result(lua.LNumber(c.vm.host.Random.Float64()))
	}
	low, high := 1.0, math.Floor(c.number(min(c.GetTop(), 2)))
	if c.GetTop() > 1 {
		low = math.Floor(c.number(1))
	}
	if !(low <= high && high-low < 1<<53) {
		c.RaiseError("math.random cannot choose from %v to %v", low, high)
	}
	return c.result(lua.LNumber(low + float64(c.vm.host.Random.Int64N(int64(high-low)+1))))
}
