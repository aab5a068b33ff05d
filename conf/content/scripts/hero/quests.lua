-- Quests to kill monsters. The reward and the flag `done` are stored in one transaction, so a quest
-- is rewarded exactly once.
local quests = { on = {} }

---@param player troupe.Player
function quests.show(player)
  player.view.quests = table.copy(player.data.quests or {})
end

---@param player troupe.Player
---@param monster integer Its id in monsters.csv.
function quests.count_kill(player, monster)
  for name, progress in pairs(player.data.quests or {}) do
    local quest = content.quests[name]
    if quest and quest.monster == monster then progress.kills = math.min(progress.kills + 1, quest.kills) end
  end
  quests.show(player)
end

---@param _ troupe.World
---@param player troupe.Player
---@param name any
function quests.on.accept_quest(_, player, name)
  if not content.quests[name or ""] then return false, "noSuchQuest" end
  player.data.quests = player.data.quests or {}
  if player.data.quests[name] then return false, "questTaken" end
  player.data.quests[name] = { kills = 0, done = false }
  quests.show(player)
end

---@param _ troupe.World
---@param player troupe.Player
---@param name any
function quests.on.claim_quest(_, player, name)
  local quest, progress = content.quests[name or ""], (player.data.quests or {})[name or ""]
  if not (quest and progress) then return false, "noSuchQuest" end
  if progress.done then return false, "questDone" end
  if progress.kills < quest.kills then return false, "questUnfinished" end
  progress.done = true
  player:pay(quest.rewards)
  quests.show(player)
end

return quests
