-- The world outside: a game's own routes of the admin API, and its requests to other servers.

---@class RouteEvent
---@field id Id? The character that the path names.
---@field name string
---@field method "GET"|"POST" All that the handler of a GET changes is undone.
---@field caller string The name of the token, or "admin" or "dashboard".
---@field query table<string, string>
---@field body any

---@class RouteAnswer
---@field status integer? 200 by default, or 201. One from 400 to 499 undoes all that the handler has done.
---@field body any It is sent as JSON.

---@class HttpRequest
---@field url string Its origin must be listed in the setting http_requests.origins.
---@field method string? By default "GET", or "POST" with a body.
---@field headers table<string, string>?
---@field body string?
---@field json any It is sent as JSON, in place of a body.

---@class HttpResponseEvent
---@field id Id? The character that the reply is for, or nil if it is for the realm.
---@field name string
---@field data any
---@field ok boolean Whether the status is from 200 to 299.
---@field failure string? Why there is no response, such as "origin_not_allowed", "timeout" or "unreachable".
---@field status integer It is 0 with a failure.
---@field headers table<string, string> Their names are in lower case.
---@field body string? Nil if it is empty.
---@field json any The body as data, if it is JSON.

---@overload fun(event: "route", name: string, handler: fun(event: RouteEvent): RouteAnswer|false|nil)
---@overload fun(event: "http_response", name: string, handler: fun(event: HttpResponseEvent): false?)
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end

---Queues a request to another server. It is made once the handler's changes are saved.
---@param request HttpRequest
---@param reply Reply? For the event "http_response".
---@return boolean queued
---@return string? refusal "saves_behind", "busy" or "target_gone".
function game.http_request(request, reply) end

---Returns text as it must be written in a URL's path or query.
---@param text string|number
---@return string
function game.url_escape(text) end
