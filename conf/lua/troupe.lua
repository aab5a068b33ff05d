---@meta
-- Type annotations of the script API, for the Lua language server. docs/game/scripts.md is the manual.

---Amounts by the name of the item or currency, such as `{ gold = 5 }`.
---@alias troupe.Amounts table<string, integer>

---A room's id, or a service's `name` or `name/key`.
---@alias troupe.Address integer|string

---The content's tables by name, each with its rows by id or name. Read only.
---@type table<string, table<integer|string, table<string, any>>>
content = {}

---A deep copy, which can be changed and saved even if the original is read only.
---@generic T: table
---@param original T
---@return T
function table.copy(original) end

---What a script returns. Every handler is optional.
---@class troupe.Game
---@field open? fun(room: troupe.Room) Runs once, when the room opens.
---@field join? fun(room: troupe.Room, player: troupe.Player): false?, string? `return false, "reason"` refuses the player.
---@field leave? fun(room: troupe.Room, player: troupe.Player, reason: string) The player is no longer in `room.players`.
---@field disconnect? fun(room: troupe.Room, player: troupe.Player) The connection is lost, and the seat is kept.
---@field resume? fun(room: troupe.Room, player: troupe.Player)
---@field tick? fun(room: troupe.Room, dt: number) Runs each tick, after its messages. `dt` is in seconds.
---@field on? table<string, fun(room: troupe.Room, player: troupe.Player, message: any): any, string?>
---@field timer? table<string, fun(room: troupe.Room, args: any)>
---@field mail? table<string, fun(room: troupe.Room, message: any, from: troupe.Address?)>
---@field transferred? fun(room: troupe.Room, ok: boolean, context: any, reason: string?)
---@field opened? fun(room: troupe.Room, id: integer?, missing: string[], context: any) `id` is nil if no room was opened.
---@field undelivered? fun(room: troupe.Room, address: troupe.Address, name: string, message: any)
---@field reload? fun(room: troupe.Room) Brings the state up to date when new scripts take over.

---What a service's script returns.
---@class troupe.Service: troupe.Game
---@field on? table<string, fun(room: troupe.Room, caller: troupe.Caller, message: any): any, string?>

---@class troupe.Caller
---@field name string
---@field display_name string What to show to other players.
---@field muted boolean

---@class troupe.Room
---@field state table All the room's players see it.
---@field secret table No client sees it.
---@field params table The `params` that the room was opened with.
---@field players troupe.Player[] In order of joining. Read only.
---@field time integer Milliseconds since it opened.
---@field id integer
---@field address troupe.Address The address for mail to this room.
---@field key string? The part of a service's address after the slash.
---@field blueprint string The name of its row in rooms.csv.
---@field finished boolean
---@field map { min_x: integer, min_y: integer, width: integer, height: integer }?
local Room = {}

---@param name string
---@return troupe.Player? player Nil unless that player is in this room.
function Room:player(name) end

---Sends a message to all the room's players.
---@param name string
---@param message any?
function Room:broadcast(name, message) end

---Runs `timer[name]` with a copy of `args` after `ms` milliseconds.
---@param ms number
---@param name string
---@param args any?
---@return integer timer
function Room:after(ms, name, args) end

---Cancels a timer. It does nothing for nil, or for a timer that has run.
---@param timer integer?
function Room:cancel(timer) end

---While a room is locked, joining by name goes to another instance.
function Room:lock() end

function Room:unlock() end

---Ends the room. Each of its players gets the rewards.
---@param settlement { result: string?, score: integer?, rewards: troupe.Amounts? }?
function Room:finish(settlement) end

---Changes the balances of any accounts. Either all changes happen, or none. `transferred` gets the answer.
---@param changes table<string, troupe.Amounts> By account.
---@param context any?
function Room:transfer(changes, context) end

---Sends mail to a room or a service. It arrives exactly once, and in order for each sender and receiver.
---@param address troupe.Address
---@param name string
---@param message any?
function Room:mail(address, name, message) end

---Sends a message to a player anywhere. It arrives at most once.
---@param account string
---@param name string
---@param message any?
function Room:tell(account, name, message) end

---Sends a message to every player who is online. It arrives at most once.
---@param name string
---@param message any?
function Room:announce(name, message) end

---Opens a room and takes the party there. `opened` gets the answer.
---@param request { blueprint: string, params: table?, party: string[]? }
---@param context any?
function Room:open(request, context) end

---Returns false for a wall, and for a cell outside the map. A fraction counts as the cell that it is in.
---@param x number
---@param y number
---@return boolean
function Room:is_floor(x, y) end

---Whether the line between the centres of two cells crosses only floor.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return boolean
function Room:can_see(x1, y1, x2, y2) end

---Finds a shortest path around the walls. Returns its first cell and its number of steps, or nil.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param max_steps integer? 100 by default.
---@return integer? x
---@return integer? y
---@return integer? steps
function Room:path(x1, y1, x2, y2, max_steps) end

---@class troupe.Player
---@field name string The name of its account. Store this in the state, and never the player itself.
---@field display_name string What to show to other players. It is `name` unless its token gave one.
---@field id integer Its object id, which is its creature's id in a world.
---@field connected boolean
---@field view table Only this player's client sees it, as `room.view`.
---@field data table Stored with the account, and the same in every room. No client sees it.
---@field balances troupe.Amounts The stored balances. Read only. An item that the player lacks is nil.
local Player = {}

---@param name string
---@param message any?
function Player:send(name, message) end

---Gives the player a reward. It is added to the account exactly once.
---@param amounts troupe.Amounts
function Player:pay(amounts) end

---@param reason string?
function Player:kick(reason) end
