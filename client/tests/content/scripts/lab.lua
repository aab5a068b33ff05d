-- Does to its state whatever a test asks for.
---@type troupe.Game
local game = { on = {} }

function game.open(room) room.state.steps = {} end

function game.join(room, player)
  room.state.steps[player.name] = 0
  player:send("welcome", player.name)
end

function game.leave(room, player) room.state.steps[player.name] = nil end

function game.on.step(room, player, size)
  room.state.steps[player.name] = room.state.steps[player.name] + size
  room:broadcast("stepped", player.name)
  return room.state.steps[player.name]
end

---@param change { path: (string|integer)[], value: any }
function game.on.set(room, _, change)
  local parent = room.state
  for i = 1, #change.path - 1 do parent = parent[change.path[i]] end
  parent[change.path[#change.path]] = change.value
end

function game.on.whisper(_, player, value) player.view.secret = value end
function game.on.echo(_, _, message) return message end
function game.on.state(room) return room.state end
function game.on.refuse(_, _, reason) return false, reason end
function game.on.fail() error("on purpose") end

function game.on.finish(room, player)
  room.state.winner = player.name
  room:broadcast("over")
  room:finish { result = player.name }
  return "bye"
end

return game
