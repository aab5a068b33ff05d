-- Keeps a room's copy of its players' parties, and shares a monster's exp among party members.
local sharing = { on = {}, mail = {} }

---Asks the party service to keep this room informed. A client sends it when it has joined a party.
---@param room troupe.World
---@param player troupe.Player
function sharing.on.sync_party(room, player)
  if room.time < (player.view.sync_at or 0) then return false, "onCooldown" end
  player.view.sync_at = room.time + 500
  room:mail("party", "watch", player.name)
end

---@param room troupe.World
---@param news { members: string[], left: string? }
function sharing.mail.party(room, news)
  ---@param name string
  ---@param members string[]?
  local function set_party(name, members)
    local player = room:player(name)
    if player then player.view.party, player.data.in_party = members, members ~= nil end
  end
  for _, name in ipairs(news.members) do set_party(name, #news.members > 1 and news.members or nil) end
  if news.left then set_party(news.left, nil) end
end

---Returns the player, followed by the other members of its party who are in this room.
---@param room troupe.World
---@param player troupe.Player
---@return troupe.Player[]
function sharing.party_in_room(room, player)
  local found = { player }
  for _, name in ipairs(player.view.party or {}) do
    if name ~= player.name then found[#found + 1] = room:player(name) end
  end
  return found
end

---Splits the exp that each player earned evenly among its party in this room. That player keeps the
---remainder.
---@param room troupe.World
---@param payouts troupe.Payouts
function sharing.rewards(room, _, _, payouts)
  for name, earned in pairs(table.copy(payouts)) do
    local members = sharing.party_in_room(room, assert(room:player(name)))
    local share = (earned.exp or 0) // #members
    for index = 2, share > 0 and #members or 0 do
      local other = members[index].name
      payouts[other] = payouts[other] or {}
      payouts[other].exp = (payouts[other].exp or 0) + share
      payouts[name].exp = payouts[name].exp - share
    end
  end
end

return sharing
