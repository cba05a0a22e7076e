package luagame

var itemFunctions = map[string]function{
	"give":  func(c call) results { return c.act(c.tx.Give(c.id(1), c.name(2), c.count(3))) },
	"take":  func(c call) results { return c.act(c.tx.Take(c.id(1), c.name(2), c.count(3))) },
	"count": count,
}

func count(c call) results {
	n, worn, err := c.tx.Count(c.id(1), c.name(2))
	c.outcome(err)
	return results{float64(n), worn}
}
