-- The whole realm: its keys, signals between its shards, and schedules.

---@class Reply Asks for an outcome as an event. With neither id nor name, it is for the realm.
---@field event string The subject of the event.
---@field id Id? A character of this shard. It gets the event wherever it is by then.
---@field name string? The name of any character, online or not, that is to get the event.
---@field data any It comes back in the event.

---@class RealmResultEvent
---@field id Id? The character that the reply is for, or nil if it is for the realm.
---@field name string
---@field data any
---@field key string
---@field ok boolean Whether the change was made.
---@field refusal string? Such as "not_as_expected", "not_a_number" or "too_many_keys".
---@field previous any The key's value just before the change.
---@field value any Its value just after that.

---@class ScheduleEvent
---@field name string
---@field due number The time at which it was due, as game.now counts.
---@field missed integer How many earlier times had no event, as when the server was down.

---@class SignalEvent
---@field id Id? The character that it was sent to.
---@field name string
---@field data any

---@class CharacterFoundEvent
---@field id Id? The character that the answer is for.
---@field name string
---@field data any
---@field character integer? The permanent id of the character that was found.
---@field character_name string? Its name as it is spelt.
---@field refusal string? "no_such_character", "busy" or "server_error".

---@overload fun(event: "realm_result", name: string, handler: fun(event: RealmResultEvent): false?)
---@overload fun(event: "schedule", schedule: string, handler: fun(event: ScheduleEvent): false?)
---@overload fun(event: "signal", name: string, handler: fun(event: SignalEvent))
---@overload fun(event: "character_found", name: string, handler: fun(event: CharacterFoundEvent))
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end

---Returns this shard's copy of one of the realm's keys. A change reaches it a moment after its handler has ended.
---@param key string
---@return any
function game.realm_get(key) end

---Changes one of the realm's keys, and with nil removes it.
---@param key string
---@param value any
---@param reply Reply? For the event "realm_result".
---@return boolean sent
---@return string? refusal "saves_behind", "busy" or "target_gone".
function game.realm_set(key, value, reply) end

---Adds to the number in one of the realm's keys. A key with no value counts as 0.
---@param key string
---@param amount number
---@param reply Reply? For the event "realm_result".
---@return boolean sent
---@return string? refusal
function game.realm_add(key, amount, reply) end

---Changes one of the realm's keys only if it has the expected value. The reply says whether it did.
---@param key string
---@param expected any Nil for a key with no value.
---@param value any
---@param reply Reply? For the event "realm_result".
---@return boolean sent
---@return string? refusal
function game.realm_compare_and_set(key, expected, value, reply) end

---Raises "signal" in every shard that has started, this one included.
---@param name string
---@param data any
---@return boolean sent
---@return string? refusal "saves_behind" or "busy".
function game.signal(name, data) end

---Raises "signal" in every shard of a map.
---@param map string
---@param name string
---@param data any
---@return boolean sent
---@return string? refusal
function game.signal_map(map, name, data) end

---Raises "signal" in a character's shard, if the character is online.
---@param character string Its name.
---@param name string
---@param data any
---@return boolean sent
---@return string? refusal
function game.signal_character(character, name, data) end

---Asks whether any character of the realm has a name, online or not.
---@param name string
---@param reply Reply For the event "character_found". It cannot have a name.
---@return boolean sent
---@return string? refusal "busy" or "target_gone".
function game.find_character(name, reply) end
