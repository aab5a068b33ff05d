-- The `rooms` workload as a scripted room.
local grid = require "arena.grid"
local rules_on = require "arena.rules"

---@param side integer
---@param monsters integer
---@return troupe.Game
return function(side, monsters)
  local rules = rules_on(grid.new(side))

  ---@type troupe.Game
  local game = { on = {} }

  function game.open(room)
    room.secret = rules.open(monsters)
    room.state.bodies = room.secret.bodies
  end

  function game.join(room, player)
    rules.enter(room.secret, player.name)
    player.view.id = room.secret.ids[player.name]
  end

  function game.leave(room, player) rules.leave(room.secret, player.name) end
  function game.tick(room) rules.step(room.secret) end

  function game.on.move(room, player, way) room.secret.moves[player.view.id] = (way & 3) + 1 end
  function game.on.cast(room, player, skill) room.secret.casts[player.view.id] = skill & 1 end

  return game
end
