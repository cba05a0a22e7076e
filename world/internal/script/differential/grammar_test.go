package differential

import "strings"

// choices splits templates at " | " and at the ends of lines.
func choices(text string) (templates []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		templates = append(templates, strings.Split(strings.TrimSpace(line), " | ")...)
	}
	return templates
}

// leaves end an expression. Those that have no rule of the same name are its only choices.
var leaves = map[string][]string{
	"number": choices(`<$number> | <$number> | <literal> | <small>`),
	"string": choices(`<$string> | <$string> | <text>`),
	"any": choices(`<$any> | <$any> | <$any> | <$number> | <$string> | nil | false | true | <small> | <text>
		<$map>.x`),
	"small": choices(`0 | 1 | 2 | 3 | 4 | 5 | (-1) | (-2) | (-7)`),
	"literal": choices(`0.1 | 0.2 | 2.5 | .5 | 3. | 1e3 | 1E-5 | 0x1F | 010 | 0010 | 1e15 | 123456789012345
		99999999999999
		65535 | 65536 | 1e14 | (-0.75) | 0.000123456789012345678 | 9007199254740993 | 255 | 100`),
	"text": choices(`"" | "a" | "ab" | "hello world" | "A,b,,c" | "x=1, y=22" | " pad " | "(a(b)c)d" | "é\200" | "a\0b"
		'q"\\\n\r' | [[a]b]] | "10" | "THE (quick) fox" | "aaab" | "1.5e3-%" | "\t\1~"`),
	"numeral": choices(`"010" | "1e3" | " 12 " | "0x10" | "-0X1f" | "1." | ".5" | "+3" | "\t5\r\n" | "1E+2"
		"0x.8" | "0x1p4"`),
	"odd": choices(`"1_000" | "0b11" | "0o7" | "1e" | "0x" | "" | " " | "1 2" | "--1" | "1e999" | "inf"
		"-Infinity" | "1f"
		"z" | "77" | "-11" | "0x1g" | "." | "1e-999" | "+" | "ffffffffffffffffff" | <numeral> | "é"`),
	"key": choices(`"x" | "y" | 1 | 2 | 3 | 4 | 0 | -1 | 1.5 | 70000 | 60000 | true | <$number> | <$string>
		"1"`),
	"field":    choices(`x | y | z`),
	"plus":     choices(`+ | - | *`),
	"operator": choices(`+ | - | * | / | % | ^ | ..`),
	"compare":  choices(`< | <= | > | >= | == | ~=`),
	"logic":    choices(`and | or`),
	"flags":    choices(`% | % | %- | %+ | %0 | %# | %-0 | %+0 | % 0`),
	"width":    choices(`1 | 5 | 12 | .0 | .3 | 8.2 | .14 | . | 20.17`),
	"class": choices(`a | b | . | . | %a | %d | %s | %w | %p | %l | %u | %x | %c | %z | %S | %W | %A | %D | ,
		%( | %. | %%
		[ab] | [^a] | [a-f] | [%d,] | [^%s] | []] | [^]] | [a-] | [%a-z] | [+-/] | [%]] | o | l`),
	"piece": choices(`<class> | <class> | <class>* | <class>+ | <class>- | <class>? | <class>+ | (<class>+)
		(<class>-) | ()
		(<class>*<class>) | ((<class>)<class>?) | %b() | %f[%w] | %f[%W] | (.)%1`),
	"pattern": choices(`"<piece>" | "<piece><piece>" | "<piece><piece><piece>" | "^<piece><piece>" | "<piece>$"
		"^<piece>$"
		"<piece>" | "<piece><piece>" | "" | "<piece><mistake>" | "<mistake><piece>"`),
	"mistake": choices(`( | ) | [ | [a | % | %2 | %0 | %b | %f | ^ | $ | * | -`),
	"replacement": choices(`"" | "<%0>" | "%1%1" | "%2" | "%%" | "%x" | "-%" | 7 | {a = 1, b = false, o = "0"}
		{l = {}}
		string.upper | none | all | type | object(1) | nil`),
}

var rules = map[string][]string{
	"number": choices(`(<$number> <plus> <number>) | (<number> <plus> <$number>) | (- <$number>) | #<string> | #<$list>
		finite(<$number> / <number>) | finite(<number> % <$number>) | finite(<$number> % <number>) | note(<number>)
		rounded(<$number> ^ <number>) | rounded(<number> ^ <$number>) | (<numeral> <plus> <number>) | (-<numeral>)
		finite(<number> / <numeral>) | finite(<numeral> % <number>) | (<any> and <number> or <number>)
		(<$list>[<small>] or <number>) | math.floor(<number>) | math.ceil(<number>) | math.abs(<numeral>)
		math.max(<number>, <number>) | math.min(<number>, <numeral>, <number>) | finite(math.fmod(<number>, <number>))
		rounded(math.<real>(<number>)) | select("#", <values>) | (math.modf(<number>)) | tonumber(<numeral>)
		(<$number> + <$number> * <number> - <number>)`),
	"real": choices(`sqrt | exp | log | log10 | deg | rad | atan | tanh`),
	"string": choices(`(<string> .. <string>) | (<number> .. <string> .. <number>)
		((<string> .. <number>) .. <string>)
		tostring(<number>) | type(<any>) | (<string>):sub(<small>) | (<string>):sub(<small>, <small>)
		(<string>):upper()
		string.lower(<string>) | (<string>):reverse() | (<$string>):rep(<small>) | string.sub(<number>, "2", 4.7)
		(<any> and <string> or <string>) | table.concat(<$list>, <text>):sub(1, 50) | note(<string>)
		string.char(65, 0, 255)`),
	"any": choices(`(<any> <logic> <any>) | (<any> <logic> <any>) | (<any> <logic> <any> <logic> <any>) | (not <any>)
		(<number> <compare> <number>) | (<string> <compare> <string>) | (<any> == <any>) | (<any> ~= <any>) | <number>
		(<$number> <compare> <number> <logic> <any>) | (<any> <logic> <$number> <compare> <number>) | <string>
		<$map>[<key>] | (<$map>.y and <$map>.x) | note(<any>) | (<dots>) | (all(<values>)) | (none())
		rawget(<$map>, <key>)
		(function() return <$any> end)() | ({<values>})[<small>] | (select(2, <any>, <values>))`),
	"many": choices(`<dots> | <dots> | all(<any>, <any>) | none() | unpack(<$list>, 1, <small>)
		select(-1, 1, <dots>)`),
	"values": choices(`<any> | <any>, <any> | <many> | <any>, <many> | <many>, <any> | <any>, <any>, <any> | (<many>)`),
	"list": choices(`{} | {<number>} | {finite(<number>), <small>, <small>; <literal>,}
		{5, 3, 8, 1, 9, 2, 7, 3, 5}`),
	"map": choices(`{} | {<values>} | {x = <any>, y = <many>} | {<any>, x = <many>} | {[<key>] = <any>, <values>}
		{<any>, [<key>] = <any>, z = <any>, <any>} | {[1] = <any>, [2] = <any>, [4] = <any>} | <$map>`),
	"long":   choices(`{<items><values>} | {<items>x = <$any>, <values>} | {<items>1, y = <$any>, [200] = <$any>, 2}`),
	"target": choices(`<$any> | <$any> | <$any> | <$map>.<field> | <$map>[<key>]`),
}

var simpleStatements = choices(`
	local <+number> = finite(<number>) | local <+string> = cut(<string>) | local <+any> = <any> | local <+any>
	local <+any>, <+any> = <values> | local <+any>, <+any>, <+any> = <values> | local <+any> = <values>
	local <+list> = <list> | local <+map> = <map> | <$map> = <map> | <$list> = <list>
	<$number> = finite(<number>) | <$string> = cut(<string>) | <$number> = <$number> + <small> | <$number> = #<$list>
	<target> = <any> | <target> = <any> | <$any> = <any> <logic> <any> | <$any> = <many> | <target> = <values>
	<target>, <target> = <values> | <target>, <target>, <target> = <values> | <$any>, <$any> = <$any>, <$any>
	<$number>, <$number> = <$number>, <$number> - 1 | <$map>.x, <$map> = <any>, <map> | <$map>, <$map>.y = <map>, <any>
	<$map>[<$number>], <$number> = <any>, <small> | <$number>, <$map>[<$number>] = <small>, <any>
	out(<values>) | out(<any>) | out(<number>, <string>) | <$map>[<key>] = nil
	do local t = <$list> t[#t + 1] = finite(<number>) end | do local t = <$list> t[#t] = nil end
	do local t, i = <$list>, 1 if #t > 1 then t[i], t[i + 1] = t[i + 1], t[i] end end`)

var compoundStatements = choices(`
	if <any> then <block> end | if <any> then <block> else <block> end | do <block> end
	if <any> <logic> not <any> then <block> elseif <any> then <block> else <block> end
	for <+number> = <small>, 1, 3 do <loop> end | for <+number> = "2", 1, -0.5 do <loop> end
	for <+number> = 1, math.min(<number>, 2) do <loop> end | for <+number>, <+any> in ipairs({1, <any>}) do <loop> end
	for <+number> in upto, 2 do <loop> end | for <+number>, <+any>, <+any>, <+any> in upto, 3, 1 do <loop> end
	for <+number>, <+any> in all(all)(upto, 2) do <loop> end
	for <+string> in ("a b"):upper():gmatch("%a") do <loop> end
	for <+number> in next, {7} do <loop> end | for _ in pairs(<$map>) do break end | while false do <loop> end
	do local i = 0 while i < 2 and <any> do i = i + 1 <loop> end end
	do local i = 0 while nil or i < 2 do i = i + 1 <loop> end end
	do local i = 0 while true do if false then i = 9 end i = i + 1 if i > 2 then break end <loop> end end
	do local i = 0 repeat while true do break end i = i + 1 local j = i <loop> until j > 1 or <any> end
	repeat <loop> until true | local function <+function><body> | local <+function> = function<body>
	do local t = {} function t:method<body> local g = t.method out(type(g)) end`)

var loopStatements = choices(`
	if <any> then break end | do break end
	do local v = <any> gm.kept = function() return v end if <any> then break end end
	do local v = <$number> gm.kept = function() v = v + 1 return v end end | out(gm.kept and gm.kept())`)

var callStatements = choices(`
	out(<$function>(<values>)) | local <+any>, <+any> = <$function>(<values>) | <$any>, <$any> = <$function>(<values>)
	<$any> = <$function>(<values>) | out(try(<$function>, <values>)) | out(gm.kept and gm.kept())
	out((function<body>)(<values>)) | do local t = {} function t:method<body> out(t:method(<values>)) end
	do local f = <any> local f = function() return f end out(f()) end
	do local t = {} for i = 1, 3 do t[i] = function() i = i + 1 return i end end out(t[1](), t[1](), t[3]()) end
	do local function go(i, ...) if i == 0 then return ... end return go(i - 1, i, ...) end out(go(4, <values>)) end
	do local function sum(i) return i == 0 and 0 or i + sum(i - 1) end out(sum(170)) end
	do local function old(_, ...) return arg end out((function() return old(<$any>, <$any>) end)()) end
	out(<long>) | out(pcall(error, <any>, 0)) | out(pcall(function() error({code = <small>}) end))`)

var libraryStatements = choices(`
	table.insert(<$list>, finite(<number>)) | table.insert(<$list>, 1, <small>) | out(table.remove(<$list>))
	out(table.remove(<$list>, <small>)) | table.sort(<$list>) | table.sort(<$list>, function(x, y) return x > y end)
	table.sort(<$list>, function(x, y) return x % 3 < y % 3 end)
	out(try(table.concat, <$list>, ",", <small>, <small>))
	out(unpack(<$list>, <small>, <small>)) | out(table.getn(<$list>), table.maxn(<$map>))
	out(try(table.sort, {1, <any>}))
	do local t = {1, 2, 3} table.insert(t, <small>, 9) out(t) end | out(next({}), next({<small>}), next({x = <any>}))
	do local t = <$map> for k in pairs(t) do t[k] = nil end out(next(t)) end | out(rawequal(<any>, <any>))
	do local t = <$map> for k, v in pairs(t) do t[k] = type(v) end end | rawset(<$map>, <key>, <any>)
	do local q = {} for i = 1, 70 do q[i] = i q[i - 3] = nil end out(q) end
	do local t = {} for i = 20, 1, -1 do t[i] = i end out(#t, table.remove(t, 2), t[19]) end
	do local z = 0 out(z * <small>, -z <plus> z, -z <plus> 0, -z + -z, 1 / (z / -3), (z - 1) * z, -z * 2) end
	out(tonumber(<odd>)) | out(tonumber(<odd>, 16), tonumber(<odd>, 2), tonumber(<odd>, 36)) | out(try(tonumber, <any>))
	out(try(function(...) return <odd> + 1 end)) | out(try(function(...) return #<any> end))
	out(try(function(...) return <any> < <any> end)) | out(try(function(...) return <any> .. <any> end))
	out(try(function(...) return (<any>)[1] end)) | out(try(function(...) (<any>).x = 1 end))
	out(try(assert, <values>))
	out(try(select, <small>, <values>))
	out((<string>):byte(<small>), (<string>):byte(<small>, <small>), (<string>):byte())
	out(("<flags><width>d <flags>i %5c%%"):format(<small>, finite(<number>), 65)) | out(math.frexp(<number>))
	out(("<flags><width>x <flags>X <flags><width>o"):format(<small>, 255, finite(<number>))) | out(math.modf(<number>))
	out(("<flags><width>f <flags><width>e <flags>g"):format(<number>, <number>, <numeral>))
	out(("%<width>g %G <flags>E %5f"):format(<number>, <number>, <number>, math.huge))
	out(math.huge .. "", -math.huge)
	out(("%<width>s,%-7s,%q"):format("é", <number>, <string>)) | out(try(string.format, "%d %d", <small>))
	out(try(string.find, <string>, <pattern>)) | out(try(string.find, <text>, <pattern>, <small>))
	out(string.find(<string>, <text>, <small>, true)) | out(try(string.match, <text>, <pattern>))
	out(try(string.match, <string>, <pattern>, <small>)) | out(try(matches, <text>, <pattern>))
	out(try(string.gsub, <text>, <pattern>, <replacement>)) | out(try(string.gsub, <text>, <pattern>, <replacement>))
	out(try(string.gsub, <text>, <pattern>, <replacement>, <small>))
	out(object(1) <operator> <any>, <numeral> <operator> object(2), <number> <operator> object(3))
	out(object(<small>) <compare> object(<small>), -object(4), #object(5), tostring(object(6)), object(7)(<values>))
	do local o = object(1) o[<key>] = <any> o.x = <any> out(o, o[<key>], o.y, "a" .. "b" .. o .. "c" .. "d") end
	do local t = setmetatable({}, {__index = <$map>, __newindex = <$map>}) t[<key>] = <any> out(t[<key>], t.x, t) end`)
