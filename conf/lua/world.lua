---@meta
-- What a world's script can use in addition to troupe.lua. docs/game/script-worlds.md explains it.
--
-- A creature is identified by its id, an integer that a script may keep in its state. A call on a creature
-- that has left does nothing, and returns nil or false.

---A creature's id, or a player.
---@alias troupe.Who integer|troupe.Player

---The id or the name of a row of monsters.csv, skills.csv or buffs.csv.
---@alias troupe.RowKey integer|string

---@alias troupe.Direction "up"|"down"|"left"|"right"

---@class troupe.Stats
---@field level integer
---@field hp integer The maximum.
---@field mana integer The maximum.
---@field mana_regen number Per second.
---@field attack integer
---@field speed number Cells per second.
---@field skills integer[]

---@class troupe.StatChanges
---@field level? integer
---@field hp? integer
---@field mana? integer
---@field mana_regen? number
---@field attack? integer
---@field speed? number
---@field skills? troupe.RowKey[]

---A copy of a creature as it is now. Changing the copy changes nothing.
---@class troupe.Creature
---@field id integer
---@field name string A player's name, or that of a monster's row.
---@field monster? integer A monster's id in monsters.csv. Nil for a player.
---@field x integer
---@field y integer
---@field facing troupe.Direction
---@field state "idle"|"moving"|"skill"|"dead"
---@field alive boolean
---@field in_combat boolean
---@field level integer
---@field hp integer
---@field max_hp integer
---@field mana integer
---@field team integer 0 for none.
---@field target? integer The creature that a monster is fighting.
---@field buffs table<integer, integer> The stacks of each buff that it has.

---A player who is in the room and has hurt a monster, or is its enemy in the current fight.
---@class troupe.Foe
---@field id integer
---@field player troupe.Player
---@field damage integer The hp that it has taken from the monster.
---@field threat integer

---What each player is paid, by the player's name: `{ ann = { exp = 10 } }`.
---@alias troupe.Payouts table<string, table<string, integer>>

---@class troupe.World: troupe.Room
local World = {}

-- Methods that read.

---@param who troupe.Who
---@return troupe.Creature?
function World:creature(who) end

---Returns the player whose creature this is. It is nil for a monster, a player who has left, or nil.
---@param who troupe.Who?
---@return troupe.Player?
function World:player_of(who) end

---@param x integer
---@param y integer
---@return integer? id
function World:creature_at(x, y) end

---The living creatures within a straight-line distance of a cell, nearest first.
---@param x integer
---@param y integer
---@param radius number
---@param only? "player"|"monster"
---@return integer[] ids
function World:nearby(x, y, radius, only) end

---The living monsters, or only those of one row, by rising id.
---@param monster? troupe.RowKey
---@return integer[] ids
function World:monsters(monster) end

---The players that a monster is fighting, in the order in which they joined the fight.
---@param monster integer
---@return troupe.Foe[]
function World:foes(monster) end

---A creature's stats, without the effects of buffs.
---@param who troupe.Who
---@return troupe.Stats?
function World:stats(who) end

---One of the values that `set_value` has put on the creature.
---@param who troupe.Who
---@param key string
---@return any
function World:value(who, key) end

-- Methods that change the world. It is an error to call one in the hooks `damage`, `rewards` and `stats`.

---Puts a value on a creature, for the clients that see it. Nil removes it. A creature's values take
---at most 1 KiB together.
---@param who troupe.Who
---@param key string
---@param value any
---@return boolean
function World:set_value(who, key, value) end

---Adds a monster on the free cell nearest to this one. It leaves the room a second after its death,
---unless it `respawns`.
---@param monster troupe.RowKey
---@param x integer
---@param y integer
---@param options? { respawns: boolean? }
---@return integer? id Nil if the cell is off the map, or the world is full.
function World:spawn(monster, x, y, options) end

---Takes a monster out of the room, without a death or rewards.
---@param monster integer
---@return boolean
function World:remove(monster) end

---Deals damage as a skill does, through the `damage` hook and shields.
---@param who troupe.Who
---@param amount number
---@param by? troupe.Who The creature that is credited with the damage.
---@return integer? hp_lost
function World:hurt(who, amount, by) end

---@param who troupe.Who
---@param amount number
---@param by? troupe.Who
---@return integer? hp_gained
function World:heal(who, amount, by) end

---A negative amount takes mana away.
---@param who troupe.Who
---@param amount number
---@return boolean
function World:add_mana(who, amount) end

---Makes a dead creature respawn at the end of this tick.
---@param who troupe.Who
---@return boolean
function World:revive(who) end

---@param who troupe.Who
---@param buff troupe.RowKey
---@param by? troupe.Who
---@return boolean
function World:add_buff(who, buff, by) end

---@param who troupe.Who
---@param buff troupe.RowKey
---@return boolean
function World:remove_buff(who, buff) end

---Casts a skill, which the caster need not know. Range, cooldowns and mana count as usual. A skill
---with a `cast` time whose `aim` is `cell` shows clients where it will land.
---@param who troupe.Who
---@param skill troupe.RowKey
---@param target? troupe.Who
---@return boolean accepted
---@return string? reason Such as "onCooldown" or "outOfRange".
function World:cast(who, skill, target) end

---The same, for a skill that aims at a cell.
---@param who troupe.Who
---@param skill troupe.RowKey
---@param x integer
---@param y integer
---@return boolean accepted
---@return string? reason
function World:cast_at(who, skill, x, y) end

---Takes one step, if the creature's speed allows one now and the cell is free.
---@param who troupe.Who
---@param direction troupe.Direction
---@return boolean
function World:step(who, direction) end

---@param who troupe.Who
---@param direction troupe.Direction
---@return boolean
function World:turn(who, direction) end

---Moves a living creature at once to the free cell nearest to this one.
---@param who troupe.Who
---@param x integer
---@param y integer
---@return boolean
function World:place(who, x, y) end

---Makes a monster attack a player, whatever the threat of the others.
---@param monster integer
---@param player troupe.Who
---@return boolean
function World:provoke(monster, player) end

---Ends a monster's fight: it heals, loses its buffs, forgets its foes and goes home.
---@param monster integer
---@return boolean
function World:reset(monster) end

---Players of one team are allies.
---@param player troupe.Who
---@param team integer From 1 to 255, or 0 for none.
---@return boolean
function World:set_team(player, team) end

---Replaces the stats that are given. The creature keeps the hp that it is missing.
---@param who troupe.Who
---@param stats troupe.StatChanges
---@return boolean
function World:set_stats(who, stats) end

---Runs the hook `stats` for a player again, as after a change of gear. The player gains no hp.
---@param player troupe.Who
---@return boolean
function World:refresh_stats(player) end

---Sends a player to another room as a portal does, to its spawn or to this cell.
---@param player troupe.Player
---@param destination string A name in rooms.csv.
---@param x? integer
---@param y? integer
function World:travel(player, destination, x, y) end

---@class troupe.WorldGame: troupe.Game
---@field open? fun(room: troupe.World)
---The player's creature is on the map already.
---@field join? fun(room: troupe.World, player: troupe.Player): boolean?, string?
---The player's creature is still on the map.
---@field leave? fun(room: troupe.World, player: troupe.Player, reason: string)
---@field disconnect? fun(room: troupe.World, player: troupe.Player)
---@field resume? fun(room: troupe.World, player: troupe.Player)
---Runs after the monsters have acted.
---@field tick? fun(room: troupe.World, dt: number)
---@field reload? fun(room: troupe.World)
---@field on? table<string, fun(room: troupe.World, player: troupe.Player, message: any): any, string?>
---@field timer? table<string, fun(room: troupe.World, args: any)>
---@field mail? table<string, fun(room: troupe.World, message: any, from: string?)>
---@field transferred? fun(room: troupe.World, ok: boolean, context: any, reason: string?)
---Changes `stats`, which start as those of the player's level. It runs before the player enters, and so
---before `join`. It runs again at each new level, after a reload, and for `refresh_stats`.
---@field stats? fun(room: troupe.World, player: troupe.Player, stats: troupe.Stats)
---Runs before shields absorb the damage. Returns the damage to deal instead, or nil. `skill` is nil for a buff and for `hurt`.
---@field damage? fun(room: troupe.World, victim: integer, by: integer?, amount: integer, skill: integer?): number?
---Runs later in the tick in which the victim took damage. The victim may have died.
---@field damaged? fun(room: troupe.World, victim: integer, by: integer?, amount: integer)
---Runs when a monster dies. `payouts` has the shares by monsters.csv. Change it, or return another.
---@field rewards? fun(room: troupe.World, monster: integer, killer: integer?, payouts: troupe.Payouts): troupe.Payouts?
---Runs later in the tick of a death. `earners` are the players in the room who hurt this monster.
---@field death? fun(room: troupe.World, dead: integer, killer: integer?, earners: troupe.Foe[])
---The handlers for the column `effect` of skills.csv. One runs later in the tick of each hit.
---@field effect? table<string, fun(room: troupe.World, victim: integer, by: integer, skill: integer)>
---The handlers for the column `behaviour` of monsters.csv. One runs in each tick, and returns true to
---replace the monster's own turn.
---@field behaviour? table<string, fun(room: troupe.World, monster: integer): boolean?>
