package luagame

var skillFunctions = map[string]function{}
