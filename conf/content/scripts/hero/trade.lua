-- The merchant, and trade between two players. Each deal is one transfer: all of it happens, or none.
local trade = { on = {} }

---@param room troupe.World
---@param player troupe.Player
---@param name any
function trade.on.buy(room, player, name)
  local item = content.items[name or ""]
  if not (item and item.sold) then return false, "notSold" end
  if (player.balances.gold or 0) < item.price then return false, "insufficientBalance" end
  room:transfer({ [player.name] = { gold = -item.price, [name] = 1 } }, { what = "buy", who = { player.name } })
end

---@param room troupe.World
---@param player troupe.Player
---@param name any
function trade.on.sell(room, player, name)
  local item = content.items[name or ""]
  if not (item and item.price > 0) then return false, "notBought" end
  if not player.balances[name] then return false, "notOwned" end
  room:transfer({ [player.name] = { gold = item.price // 2, [name] = -1 } }, { what = "sell", who = { player.name } })
end

---Only gold and items can be traded, and never exp.
---@param goods any
---@return boolean
local function is_tradable(goods)
  if type(goods) ~= "table" then return false end
  for name, amount in pairs(goods) do
    if name ~= "gold" and not content.items[name] then return false end
    if math.type(amount) ~= "integer" or amount < 1 or amount > 1000000 then return false end
  end
  return true
end

---Replaces this player's previous offer to the other player. Each offer has a new id, which the answer
---must name. So nobody can accept an offer that was changed at the last moment.
---@param room troupe.World
---@param player troupe.Player
---@param offer any
function trade.on.offer(room, player, offer)
  if type(offer) ~= "table" or not (is_tradable(offer.give) and is_tradable(offer.take)) then
    return false, "badOffer"
  end
  if not (next(offer.give) or next(offer.take)) then return false, "badOffer" end
  local other = room:player(offer.to)
  if not other or other == player then return false, "noSuchPlayer" end
  room.secret.last_offer = (room.secret.last_offer or 0) + 1
  other.view.offers[player.name] = { id = room.secret.last_offer, give = offer.give, take = offer.take }
end

---@param room troupe.World
---@param player troupe.Player
---@param answer any
function trade.on.answer_offer(room, player, answer)
  local offer = type(answer) == "table" and player.view.offers[answer.from or ""]
  if not offer or offer.id ~= answer.id then return false, "noSuchOffer" end
  player.view.offers[answer.from] = nil
  if not answer.accept then return assert(room:player(answer.from)):send("declined", player.name) end
  local mine, theirs = {}, {}
  for name, amount in pairs(offer.give) do mine[name] = amount end
  for name, amount in pairs(offer.take) do mine[name] = (mine[name] or 0) - amount end
  for name, amount in pairs(mine) do theirs[name] = -amount end
  local deal = { what = "trade", who = { player.name, answer.from } }
  room:transfer({ [player.name] = mine, [answer.from] = theirs }, deal)
end

---Withdraws the offers of a player who leaves.
---@param room troupe.World
---@param player troupe.Player
function trade.withdraw(room, player)
  for _, other in ipairs(room.players) do other.view.offers[player.name] = nil end
end

return trade
