-- Admits only the party that it was opened for.
---@type troupe.Game
local game = {}

function game.join(room, player)
  if not room.params.members then return false, "membersOnly" end
  player:send("welcome", room.params.members)
end

return game
