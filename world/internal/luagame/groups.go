package luagame

var groupFunctions = map[string]function{}
