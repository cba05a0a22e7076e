package luagame

var objectFunctions = map[string]function{}
