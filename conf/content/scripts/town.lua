-- The town adds the merchant, trade, quests and the queue for the dungeon.
local hero = require "hero"
local trade = require "hero.trade"

local game = hero.game()
hero.use(game, trade)
hero.use(game, require "hero.quests")

local matchmaker = "matchmaker/dungeon"
-- A rate limit: a player may join the queue once every 5 seconds on average, or 3 times in a burst.
local queue_ms, queue_burst_ms = 5000, 15000

function game.join(room, player)
  hero.join(room, player)
  player.view.offers = {}
end

---Applies the rate limit, and returns whether the player may join the queue now. The count is kept in
---room.secret, because a player could reset its view by leaving and coming back.
---@param room troupe.World
---@param name string
---@return boolean
local function may_queue(room, name)
  local paid_until = room.secret.queue_paid_until or {}
  room.secret.queue_paid_until = paid_until
  for other, time in pairs(paid_until) do
    if time <= room.time then paid_until[other] = nil end
  end
  local time = (paid_until[name] or room.time) + queue_ms
  if time > room.time + queue_burst_ms then return false end
  paid_until[name] = time
  return true
end

---The room sends the rating to the matchmaker, because a client could lie about it.
function game.on.queue(room, player)
  if player.view.queued then return false, "alreadyQueued" end
  if not may_queue(room, player.name) then return false, "queuedTooSoon" end
  player.view.queued = true
  room:mail(matchmaker, "enqueue", { name = player.name, rating = hero.rating(player) })
end

function game.on.unqueue(room, player)
  if not player.view.queued then return false, "notQueued" end
  player.view.queued = nil
  room:mail(matchmaker, "dequeue", player.name)
end

---The matchmaker has removed a player from the queue without finding it a match.
function game.mail.unmatched(room, name)
  local player = room:player(name)
  if not player then return end
  player.view.queued = nil
  player:send("unmatched")
end

function game.leave(room, player)
  trade.withdraw(room, player)
  if player.view.queued then room:mail(matchmaker, "dequeue", player.name) end
end

return game
