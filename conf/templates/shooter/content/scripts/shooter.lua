-- An arena shooter at 30 ticks a second. Distances are pixels, and angles are radians.
--
-- A client never says where its ship is. It sends one input for each tick, and the room applies at
-- most one in each tick, so sending more gains nothing. Inputs that arrive together, as after a stall
-- or a crash, are queued. The queue is in the player's view, so the client can use it for prediction.
local RULES = { width = 960, height = 600, radius = 16, speed = 7, hp = 3 }
local BULLET_SPEED, BULLET_TICKS, RELOAD_TICKS = 20, 30, 8
local MAX_WAITING = 256 -- About 8 seconds of inputs, which is longer than a takeover lasts.

---@alias Ship { x: number, y: number, aim: number, hp: integer, score: integer }
---@alias Input { move: number?, fire: number? } The angles to move and to fire in, if any.

---@type troupe.Game
local game = { on = {} }

---@param ship table
---@return Ship
local function spawn(ship)
  ship.x = math.random(RULES.radius, RULES.width - RULES.radius)
  ship.y = math.random(RULES.radius, RULES.height - RULES.radius)
  ship.hp = RULES.hp
  return ship
end

-- page/game.js has the same function, to predict the player's own ship.
---@param ship Ship
---@param angle number
local function move(ship, angle)
  local x, y = ship.x + RULES.speed * math.cos(angle), ship.y + RULES.speed * math.sin(angle)
  ship.x = math.max(RULES.radius, math.min(x, RULES.width - RULES.radius))
  ship.y = math.max(RULES.radius, math.min(y, RULES.height - RULES.radius))
end

---@param room troupe.Room
---@param name string
---@param input Input
local function apply_input(room, name, input)
  local ship, secret = room.state.ships[name], room.secret
  ship.aim = input.fire or input.move or ship.aim
  if input.move then move(ship, input.move) end
  if input.fire and secret.tick >= secret.loaded_at[name] then
    secret.loaded_at[name] = secret.tick + RELOAD_TICKS
    secret.shots = secret.shots + 1
    room.state.bullets[secret.shots] =
      { x = ship.x, y = ship.y, aim = input.fire, owner = name, ends = secret.tick + BULLET_TICKS }
  end
end

---@param room troupe.Room
---@param bullet { x: number, y: number, owner: string }
---@return boolean has_hit
local function try_hit(room, bullet)
  for name, ship in pairs(room.state.ships) do
    local dx, dy = ship.x - bullet.x, ship.y - bullet.y
    if name ~= bullet.owner and dx * dx + dy * dy <= RULES.radius * RULES.radius then
      ship.hp = ship.hp - 1
      if ship.hp <= 0 then
        local owner = room.state.ships[bullet.owner]
        if owner then owner.score = owner.score + 1 end
        room:broadcast("kill", { killer = bullet.owner, victim = name })
        spawn(ship)
      end
      return true
    end
  end
  return false
end

function game.open(room)
  room.state.ships, room.state.bullets = {}, {}
  room.secret.tick, room.secret.shots, room.secret.loaded_at = 0, 0, {}
  game.reload(room)
end

-- Clients read the rules from the state, so the page need not change when the rules do.
function game.reload(room) room.state.rules = table.copy(RULES) end

function game.join(room, player)
  room.state.ships[player.name] = spawn { aim = 0, score = 0 }
  room.secret.loaded_at[player.name] = 0
  player.view.inputs = {}
end

function game.leave(room, player)
  room.state.ships[player.name], room.secret.loaded_at[player.name] = nil, nil
end

---@param value any
---@return boolean
local function is_angle_or_nil(value)
  return value == nil or type(value) == "number" and math.abs(value) <= 2 * math.pi
end

function game.on.input(_, player, input)
  if type(input) ~= "table" or not (is_angle_or_nil(input.move) and is_angle_or_nil(input.fire)) then
    return false, "badInput"
  end
  if #player.view.inputs >= MAX_WAITING then return false, "tooFast" end
  table.insert(player.view.inputs, { move = input.move, fire = input.fire })
end

function game.tick(room)
  room.secret.tick = room.secret.tick + 1
  for _, player in ipairs(room.players) do
    local input = table.remove(player.view.inputs, 1)
    if input then apply_input(room, player.name, input) end
  end
  for id, bullet in pairs(room.state.bullets) do
    bullet.x = bullet.x + BULLET_SPEED * math.cos(bullet.aim)
    bullet.y = bullet.y + BULLET_SPEED * math.sin(bullet.aim)
    if try_hit(room, bullet) or room.secret.tick >= bullet.ends then room.state.bullets[id] = nil end
  end
end

return game
