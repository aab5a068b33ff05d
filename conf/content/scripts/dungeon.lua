-- The boss fight. The matchmaker opens one room for each match. monster_skills.csv has the attacks
-- of the boss, the warden, in each of its three phases.
local hero = require "hero"

local game = hero.game()

local warden, shade = 21, 22 -- Ids in monsters.csv.
local enraged = 5 -- An id in buffs.csv.
local time_limit_ms = 9 * 60 * 1000
local leave_delay_ms = 6000 -- How long players stay after the result is known.

function game.open(room)
  room.state.boss, room.state.phase = room:monsters(warden)[1], 1
  room:set_value(room.state.boss, "phase", 1)
  room:set_value(room.state.boss, "look", "warden")
  room:after(30000, "release_absent")
  room:after(time_limit_ms, "time_up")
end

---Tells the matchmaker that this player may queue again.
---@param room troupe.World
---@param name string
local function release(room, name)
  if room.params.matchmaker then room:mail(room.params.matchmaker, "release", name) end
end

function game.leave(room, player)
  release(room, player.name)
end

---Closes the room to latecomers, and releases the players who never arrived.
function game.timer.release_absent(room)
  room:lock()
  for _, name in ipairs(room.params.party or {}) do
    if not room:player(name) then release(room, name) end
  end
end

---Sets the phase from the warden's hp. It heals when its fight resets, so the phase can also go back.
function game.damaged(room, victim)
  if victim ~= room.state.boss then return end
  local boss = assert(room:creature(victim))
  local percent = boss.hp * 100 / boss.max_hp
  local phase = percent <= 33 and 3 or percent <= 66 and 2 or 1
  if phase == room.state.phase or not boss.alive then return end
  room.state.phase = phase
  room:set_value(victim, "phase", phase)
  if phase == 2 and #room:monsters(shade) == 0 then
    room:spawn(shade, boss.x, boss.y + 2)
    room:spawn(shade, boss.x, boss.y - 2)
    for _, helper in ipairs(room:monsters(shade)) do room:set_value(helper, "look", "shade") end
  elseif phase == 3 then
    room:add_buff(victim, enraged)
  end
end

---@param room troupe.World
---@param result "won"|"lost"
---@param change integer What is added to each player's rating.
local function end_match(room, result, change)
  if room.state.result then return end
  room.state.result, room.state.home_at = result, room.time + leave_delay_ms
  for _, monster in ipairs(room:monsters()) do room:remove(monster) end
  for _, player in ipairs(room.players) do
    player.data.rating = hero.rating(player) + change
    player.view.rating = player.data.rating
    local entry = { name = player.name, display_name = player.display_name, score = player.data.rating }
    room:mail("leaderboard/rating", "score", entry)
  end
  room:after(leave_delay_ms, "go_home")
end

function game.death(room, dead, killer, earners)
  hero.death(room, dead, killer, earners)
  if dead == room.state.boss then end_match(room, "won", 25) end
end

function game.timer.time_up(room)
  end_match(room, "lost", -10)
end

---Sends the players back to the town. It repeats, because the town may be full.
function game.timer.go_home(room)
  for _, player in ipairs(room.players) do room:travel(player, "town") end
  if #room.players > 0 then room:after(3000, "go_home") end
end

return game
