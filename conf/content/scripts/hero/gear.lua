-- Classes, gear and potions. Items are stored as balances, so the inventory needs no code.
local gear = { on = {} }

---Returns the gear that the player wears. An item that was sold or traded away is left out.
---@param player troupe.Player
---@return table<string, string> worn The item in each slot.
local function worn_by(player)
  local worn = {}
  for slot, item in pairs(player.data.gear or {}) do
    if player.balances[item] and content.items[item] then worn[slot] = item end
  end
  return worn
end

---Adds the bonuses of the player's class and gear to the stats of its level.
---@param _ troupe.World
---@param player troupe.Player
---@param stats troupe.Stats
function gear.stats(_, player, stats)
  local class = content.classes[player.data.class or ""]
  if class then
    stats.hp = stats.hp + class.hp
    stats.attack = stats.attack + class.attack
    stats.mana = stats.mana + class.mana
    for _, skill in ipairs(class.skills) do table.insert(stats.skills, skill) end
  end
  for _, name in pairs(worn_by(player)) do
    stats.hp = stats.hp + content.items[name].hp
    stats.attack = stats.attack + content.items[name].attack
  end
end

---Brings the player's stats and view up to date with its class and items.
---@param room troupe.World
---@param player troupe.Player
function gear.refresh(room, player)
  player.view.class, player.view.gear = player.data.class, worn_by(player)
  room:set_value(player, "class", player.data.class)
  room:refresh_stats(player)
end

---@param room troupe.World
---@param player troupe.Player
---@param name any
function gear.on.choose_class(room, player, name)
  if player.data.class then return false, "classChosen" end
  if not content.classes[name or ""] then return false, "noSuchClass" end
  player.data.class = name
  gear.refresh(room, player)
  room:heal(player, content.classes[name].hp)
end

---@param room troupe.World
---@param player troupe.Player
---@param name any
function gear.on.equip(room, player, name)
  local item = content.items[name or ""]
  if not (item and item.slot) then return false, "notGear" end
  if not player.balances[name] then return false, "notOwned" end
  player.data.gear = player.data.gear or {}
  player.data.gear[item.slot] = name
  gear.refresh(room, player)
end

---@param room troupe.World
---@param player troupe.Player
---@param slot any
function gear.on.unequip(room, player, slot)
  if not worn_by(player)[slot or ""] then return false, "notWorn" end
  player.data.gear[slot] = nil
  gear.refresh(room, player)
end

---The potion heals only after the transfer has taken it from the account, in `transferred` of hero.lua.
---Until then, the backend could still spend the same potion.
---@param room troupe.World
---@param player troupe.Player
---@param name any
function gear.on.drink(room, player, name)
  local item = content.items[name or ""]
  if not (item and item.heal > 0) then return false, "notDrinkable" end
  if not player.balances[name] then return false, "notOwned" end
  if not room:creature(player).alive then return false, "dead" end
  if room.time < (player.view.drink_at or 0) then return false, "onCooldown" end
  player.view.drink_at = room.time + 2000
  room:transfer({ [player.name] = { [name] = -1 } }, { what = "drink", who = { player.name }, heal = item.heal })
end

return gear
