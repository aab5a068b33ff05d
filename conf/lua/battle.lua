---@meta
-- What a battle's script can use in addition to troupe.lua. docs/game/script-worlds.md explains it.

---A copy of an enemy as it is now.
---@class troupe.Enemy
---@field id integer Its position in the battle's list of enemies, from 1.
---@field kind integer Its id in enemies.csv.
---@field name string
---@field hp integer
---@field max_hp integer
---@field x number
---@field y number

---A copy of an operator as it is now.
---@class troupe.Operator
---@field id integer
---@field kind integer Its id in operators.csv.
---@field name string
---@field hp integer
---@field max_hp integer
---@field x integer
---@field y integer
---@field facing troupe.Direction

---@class troupe.Field
---@field cost integer
---@field base_hp integer
---@field enemies_to_come integer
---@field is_over boolean

---@class troupe.Outcome
---@field result string "win" or "lose", unless the script changes it.
---@field score integer
---@field seconds integer Read only.
---@field rewards table<string, integer>

---@class troupe.Battle: troupe.Room
local Battle = {}

---@return troupe.Field
function Battle:field() end

---The living enemies on the field, by rising id.
---@return integer[] ids
function Battle:enemies() end

---The operators on the field, in order of deployment.
---@return integer[] ids
function Battle:operators() end

---@param id integer
---@return troupe.Enemy?
function Battle:enemy(id) end

---@param id integer
---@return troupe.Operator?
function Battle:operator(id) end

-- Methods that change the battle. It is an error to call one in the damage hooks or in `settle`.

---Adds cost, up to the battle's maximum. A negative amount takes it away, down to 0.
---@param amount number
function Battle:add_cost(amount) end

---Takes hp from an enemy. No damage hook runs.
---@param id integer
---@param amount number
---@return integer? hp_lost
function Battle:hurt_enemy(id, amount) end

---Sends a player to another room as a portal does, to its spawn or to this cell.
---@param player troupe.Player
---@param destination string A name in rooms.csv.
---@param x? integer
---@param y? integer
function Battle:travel(player, destination, x, y) end

---@class troupe.BattleGame: troupe.Game
---@field open? fun(room: troupe.Battle)
---@field join? fun(room: troupe.Battle, player: troupe.Player): boolean?, string?
---@field leave? fun(room: troupe.Battle, player: troupe.Player, reason: string)
---Runs after the attacks, and before the dead are removed.
---@field tick? fun(room: troupe.Battle, dt: number)
---@field on? table<string, fun(room: troupe.Battle, player: troupe.Player, message: any): any, string?>
---@field timer? table<string, fun(room: troupe.Battle, args: any)>
---@field mail? table<string, fun(room: troupe.Battle, message: any, from: string?)>
---Both return the damage to deal instead, or nil.
---@field enemy_damage? fun(room: troupe.Battle, enemy: integer, operator: integer, amount: integer): number?
---@field operator_damage? fun(room: troupe.Battle, operator: integer, enemy: integer, amount: integer): number?
---Runs after the dead are removed. `kind` is the id in enemies.csv or operators.csv.
---@field death? fun(room: troupe.Battle, id: integer, side: "enemy"|"operator", kind: integer)
---Runs once, when the battle is won or lost. It may change `outcome`.
---@field settle? fun(room: troupe.Battle, outcome: troupe.Outcome)
