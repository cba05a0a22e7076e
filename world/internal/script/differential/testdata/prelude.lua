-- What every generated program may use. Each side supplies emit, which takes a line of output.

function show(v, depth)
  if type(v) == "number" then
    return string.format("%.17g", v)
  elseif type(v) == "string" then
    return string.format("%q", v:sub(1, 200))
  elseif type(v) ~= "table" then
    return type(v) == "function" and "function" or tostring(v)
  elseif depth then
    return "table"
  end
  local fields = {}
  for key, value in pairs(v) do
    fields[#fields + 1] = show(key, 1) .. "=" .. show(value, 1)
  end
  table.sort(fields)
  return "{" .. table.concat(fields, ",") .. "}"
end

function out(...)
  local values = {...}
  for i = 1, select("#", ...) do
    values[i] = show(values[i])
  end
  emit(table.concat(values, " "))
end

-- Shows that an expression was computed, and when.
function note(v)
  emit(type(v))
  return v
end

function all(...) return ... end
function none() end
function finite(n) return n > -1e18 and n < 1e18 and n or 7 end
function rounded(n) return tonumber(string.format("%.9g", finite(n))) end
function cut(s) return (s:sub(1, 40)) end

-- Calls a function, and hides the wording of an error.
function try(...)
  return (function(ok, ...) if ok then return ... end return "error" end)(pcall(...))
end

function matches(s, pattern)
  for a, b in s:gmatch(pattern) do out(a, b) end
end

function upto(limit, i)
  i = (i or 0) + 1
  if i <= limit then return i, i * i, "x" end
end

local meta = {}
function object(n) return setmetatable({n = n}, meta) end
local function held(v) return type(v) == "table" and v.n or v end
for _, event in ipairs{"add", "sub", "mul", "div", "mod", "pow", "concat"} do
  meta["__" .. event] = function(a, b) return event .. show(held(a)) .. type(b) end
end
function meta.__unm(a) return a.n end
function meta.__len() return 99 end
function meta.__eq(a, b) return a.n == b.n end
function meta.__lt(a, b) return a.n < b.n end
function meta.__call(self, ...) return self.n, ... end
function meta.__tostring(self) return "object " .. self.n end
function meta.__index(_, key) return show(key) end
function meta.__newindex(self, key, value) rawset(self, key, show(value)) end

function run(program)
  emit(pcall(program) and "done" or "error")
end
