-- Objects, NPCs that walk, and the map.

---Tiled's custom properties, as text. Their names are in lower case.
---@alias Properties table<string, string>

---@class InteractEvent: CharacterEvent
---@field object Id
---@field kind string The object's kind.
---@field action string What the use is called.
---@field from string? The state in which the use found the object.
---@field to string? The state in which the use leaves it.
---@field properties Properties

---@class StateEvent
---@field object Id
---@field kind string
---@field from string
---@field to string
---@field id Id? The character whose state it is, if the object has scope = "character".

---@class ArriveEvent
---@field id Id
---@field kind string
---@field reached boolean False if it has found no way.

---@class MapInfo
---@field name string
---@field x integer The column of the top left cell. It is 0 unless the map is infinite.
---@field y integer
---@field width integer
---@field height integer
---@field pvp boolean
---@field dungeon boolean
---@field properties Properties

---@class Region
---@field name string
---@field x integer The column of the top left cell of the rectangle around it.
---@field y integer
---@field width integer
---@field height integer
---@field properties Properties

---@overload fun(event: "before_interact", object: string, handler: fun(event: InteractEvent): false?)
---@overload fun(event: "interact", object: string, handler: fun(event: InteractEvent): false?)
---@overload fun(event: "state", object: string, handler: fun(event: StateEvent))
---@overload fun(event: "arrive", npc: string, handler: fun(event: ArriveEvent))
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end

---Puts an object on a cell. If a script has already put that kind there, it returns that object.
---game.remove takes the object away.
---@param kind string
---@param x integer
---@param y integer
---@param options {state: string?, name: string?, properties: Properties?}?
---@return Id? id
---@return string? refusal "blocked" off the map, or "full".
function game.place(kind, x, y, options) end

---Finds an object of this map by its name or its id in Tiled. A property that refers to an object has that id.
---@param name string|integer
---@return Id?
function game.object(name) end

---Lists the objects within so many cells of a cell, the nearest first.
---@param x integer
---@param y integer
---@param cells number
---@param kind string?
---@return Id[]
function game.objects(x, y, cells, kind) end

---@param object Id
---@param character Id? Whose state to read. It is needed if the object has scope = "character".
---@return string?
function game.state(object, character) end

---Puts an object in a state, and starts that state's time. Whoever stands where it then blocks steps aside.
---@param object Id
---@param state string
---@param character Id? Whose state to set, or for whom to reserve it. It is needed with scope = "character".
---@return boolean
---@return string? refusal
function game.set_state(object, state, character) end

---Returns the properties that an object or an NPC was placed with.
---@param id Id
---@return Properties?
function game.properties(id) end

---@return MapInfo
function game.map_info() end

---Reports whether a cell is a wall, is off the map, or is blocked by an object.
---@param x integer
---@param y integer
---@return boolean
function game.blocked(x, y) end

---Reports whether both cells are free, and nothing blocks the line between them.
---@param x integer
---@param y integer
---@param to_x integer
---@param to_y integer
---@return boolean
function game.line_of_sight(x, y, to_x, to_y) end

---Lists the regions that contain a cell. With no cell, it lists all regions of this map.
---@param x integer?
---@param y integer?
---@return Region[]
function game.regions(x, y) end
