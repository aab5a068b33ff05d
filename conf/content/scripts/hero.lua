-- The rules that all worlds of the sample game share. Each world's script starts from hero.game().
local gear = require "hero.gear"
local quests = require "hero.quests"
local sharing = require "hero.sharing"

local hero = {}

---Adds a module's message handlers to a game.
---@param game troupe.WorldGame
---@param module { on: table }
function hero.use(game, module)
  for name, handler in pairs(module.on) do game.on[name] = handler end
end

---@param player troupe.Player
---@return integer
function hero.rating(player)
  return player.data.rating or 1000
end

---@param room troupe.World
---@param player troupe.Player
function hero.join(room, player)
  player.view.rating = hero.rating(player)
  gear.refresh(room, player)
  quests.show(player)
  if player.data.in_party then room:mail("party", "watch", player.name) end
end

---Gives quest progress and a separate loot roll to each player who hurt the monster, and to their
---party members in this room.
---@param room troupe.World
---@param dead integer
---@param earners troupe.Foe[]
function hero.death(room, dead, _, earners)
  local monster = assert(room:creature(dead)).monster
  if not monster then return end
  local players = {}
  for _, earner in ipairs(earners) do
    for _, player in ipairs(sharing.party_in_room(room, earner.player)) do players[player.name] = player end
  end
  for _, player in pairs(players) do
    quests.count_kill(player, monster)
    local found = {}
    for _, drop in ipairs(content.loot) do
      if drop.monster == monster and math.random() * 100 < drop.percent then found[drop.item] = 1 end
    end
    player:pay(found)
  end
end

---Tells players the result of a transfer. Its context, `deal`, says what it was for and who took part.
---@param room troupe.World
---@param ok boolean
---@param deal { what: string, who: string[], heal: integer? }
---@param reason string?
local function transferred(room, ok, deal, reason)
  for _, name in ipairs(deal.who) do
    local player = room:player(name)
    if player then
      if ok and deal.heal then room:heal(player, deal.heal) end
      gear.refresh(room, player)
      player:send("deal", { what = deal.what, ok = ok, reason = reason })
    end
  end
end

---Gives a client the tables that it needs for its menus.
local function catalog()
  return { items = content.items, classes = content.classes, quests = content.quests }
end

---@return troupe.WorldGame
function hero.game()
  local game = {
    on = { catalog = catalog },
    mail = { party = sharing.mail.party },
    timer = {},
    join = hero.join,
    stats = gear.stats,
    rewards = sharing.rewards,
    death = hero.death,
    transferred = transferred,
  }
  hero.use(game, gear)
  hero.use(game, sharing)
  return game
end

return hero
