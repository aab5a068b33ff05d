-- The rules of the `rooms` workload, as in bench/colyseus/src/world.ts.
local grid = require "arena.grid"
local cell_at, is_floor = grid.cell_at, grid.is_floor
local DX, DY, STEPS, AROUND = grid.DX, grid.DY, grid.STEPS, grid.AROUND

local PLAYER <const>, MONSTER <const>, ARROW <const> = 1, 2, 3
local IDLE <const>, MOVING <const>, CASTING <const> = 0, 1, 2
local FULL_HP = { 200, 100, 0 } -- By kind.
local LEASH <const> = 20
local SPELL_CELLS <const>, SEARCH_CELLS <const> = 144, 220 -- Those within 8 steps, and within 10.

---What clients are told of a player, a monster or an arrow.
---@alias Body { kind: integer, x: integer, y: integer, facing: integer, pose: integer, hp: integer }

---@class Mind
---@field home_x integer
---@field home_y integer
---@field next_bite integer?
---@field target integer?
---@field target_life integer? So that a monster drops a target that has respawned.
---@field is_returning true? It was drawn too far, and nothing hurts it on its way home.

---This is `room.secret`. Ids begin at 0 with the monsters, so `bodies` is always a map to clients.
---@class Arena
---@field bodies table<integer, Body> Also `room.state.bodies`.
---@field occupants table<integer, integer> Ids by cell.
---@field minds table<integer, Mind>
---@field monsters integer
---@field ids table<string, integer> By player.
---@field lives table<integer, integer> For each id that a player has had. It rises with each death.
---@field arrows table<integer, integer> The tick in which each was shot.
---@field poison table<integer, integer> The ticks that are left.
---@field moves table<integer, integer> Asked for in this tick.
---@field casts table<integer, integer>
---@field free_ids integer[]
---@field next_id integer
---@field tick integer
---@field events integer Casts, hits, deaths and respawns, to compare the work with other servers'.

---@param map Grid
---@return table rules
return function(map)
  local rules, floor, side = {}, map.floor, map.side

  ---@param arena Arena
  ---@param kind integer
  ---@return integer id
  ---@return Body
  local function create(arena, kind)
    local id = table.remove(arena.free_ids)
    if not id then id, arena.next_id = arena.next_id, arena.next_id + 1 end
    arena.bodies[id] = { kind = kind, x = 0, y = 0, facing = 1, pose = IDLE, hp = FULL_HP[kind] }
    return id, arena.bodies[id]
  end

  ---@param arena Arena
  ---@param id integer
  local function destroy(arena, id)
    arena.bodies[id] = nil
    table.insert(arena.free_ids, id)
  end

  ---@param arena Arena
  ---@param id integer
  local function drop_anywhere(arena, id)
    local x, y, cell
    repeat
      x, y = math.random(0, side - 1), math.random(0, side - 1)
      cell = cell_at(x, y)
    until is_floor(floor, cell) and not arena.occupants[cell]
    local body = arena.bodies[id]
    arena.occupants[cell], body.x, body.y = id, x, y
    if body.kind == MONSTER then arena.minds[id] = { home_x = x, home_y = y } end
  end

  ---@param arena Arena
  ---@param id integer
  local function end_life(arena, id)
    local body = arena.bodies[id]
    if body.kind == PLAYER then arena.lives[id] = arena.lives[id] + 1 end
    arena.poison[id], arena.occupants[cell_at(body.x, body.y)] = nil, nil
  end

  ---@param arena Arena
  ---@param id integer
  ---@return true?
  local function is_returning(arena, id)
    local mind = arena.minds[id]
    return mind and mind.is_returning
  end

  ---@param arena Arena
  ---@param id integer
  ---@param amount integer
  local function hurt(arena, id, amount)
    if is_returning(arena, id) then return end
    local body = arena.bodies[id]
    body.hp, arena.events = body.hp - amount, arena.events + 1
    if body.hp > 0 then return end
    body.hp, body.pose, arena.events = FULL_HP[body.kind], IDLE, arena.events + 2
    end_life(arena, id)
    drop_anywhere(arena, id)
  end

  ---@param arena Arena
  ---@param id integer
  ---@param way integer
  ---@return boolean has_moved
  local function walk(arena, id, way)
    local body, occupants = arena.bodies[id], arena.occupants
    body.facing, body.pose = way, MOVING
    local from = cell_at(body.x, body.y)
    local to = from + STEPS[way]
    if not is_floor(floor, to) or occupants[to] then return false end
    occupants[from], occupants[to] = nil, id
    body.x, body.y = body.x + DX[way], body.y + DY[way]
    return true
  end

  ---@param arena Arena
  ---@param from Body
  ---@param cells integer
  ---@param kind integer? Any by default.
  ---@return integer? id
  local function nearest(arena, from, cells, kind)
    local centre, occupants = cell_at(from.x, from.y), arena.occupants
    for i = 1, cells do
      local cell = centre + AROUND[i]
      local id = occupants[cell]
      if id and (not kind or arena.bodies[id].kind == kind) then return id end
    end
  end

  ---@param arena Arena
  ---@param player Body
  ---@param skill integer 0 for an arrow, and 1 for poison.
  local function cast(arena, player, skill)
    player.pose, arena.events = CASTING, arena.events + 1
    if skill == 0 then
      local id, arrow = create(arena, ARROW)
      arrow.x, arrow.y, arrow.facing, arena.arrows[id] = player.x, player.y, player.facing, arena.tick
      return
    end
    local victim = nearest(arena, player, SPELL_CELLS)
    if not victim or is_returning(arena, victim) then return end
    arena.poison[victim] = 40
    hurt(arena, victim, 10)
  end

  ---@param arena Arena
  ---@param id integer
  local function fly(arena, id)
    local arrow = arena.bodies[id]
    local x, y = arrow.x + DX[arrow.facing], arrow.y + DY[arrow.facing]
    local cell = cell_at(x, y)
    local victim = arena.occupants[cell]
    if is_floor(floor, cell) and not victim then
      arrow.x, arrow.y = x, y
      return
    end
    if victim then hurt(arena, victim, 20) end
    arena.arrows[id] = nil
    destroy(arena, id)
  end

  ---@param arena Arena
  ---@param id integer
  local function reset(arena, id)
    local monster = arena.bodies[id]
    arena.minds[id].target, arena.poison[id], monster.pose, monster.hp = nil, nil, IDLE, FULL_HP[MONSTER]
  end

  ---@param arena Arena
  ---@param monster Body
  ---@param mind Mind
  ---@return boolean has_bitten
  local function bite_if_beside(arena, monster, mind)
    local target = arena.bodies[mind.target]
    local dx, dy = target.x - monster.x, target.y - monster.y
    if dx * dx + dy * dy ~= 1 then return false end
    monster.pose, monster.facing = CASTING, dx == 0 and 3 - dy or 2 - dx
    mind.next_bite, arena.events = arena.tick + 20, arena.events + 1
    hurt(arena, mind.target, 10)
    return true
  end

  ---@param arena Arena
  ---@param id integer
  ---@param looks_around boolean
  local function hunt(arena, id, looks_around)
    local monster, mind = arena.bodies[id], arena.minds[id]
    if mind.is_returning then
      local way = grid.first_step(floor, arena.occupants, monster, mind.home_x, mind.home_y)
      local has_moved = way and walk(arena, id, way)
      if not has_moved or monster.x == mind.home_x and monster.y == mind.home_y then mind.is_returning = nil end
      return
    end
    if mind.target and arena.lives[mind.target] ~= mind.target_life then reset(arena, id) end
    if not mind.target and looks_around then
      mind.target = nearest(arena, monster, SEARCH_CELLS, PLAYER)
      mind.target_life = arena.lives[mind.target]
    end
    if not mind.target or arena.tick < (mind.next_bite or 0) or bite_if_beside(arena, monster, mind) then return end
    local target = arena.bodies[mind.target]
    local way = grid.first_step(floor, arena.occupants, monster, target.x, target.y)
    if not way then
      mind.target, monster.pose = nil, IDLE
      return
    end
    walk(arena, id, way)
    bite_if_beside(arena, monster, mind)
    if math.abs(monster.x - mind.home_x) + math.abs(monster.y - mind.home_y) < LEASH then return end
    reset(arena, id)
    mind.is_returning = true
  end

  ---@param monsters integer
  ---@return Arena
  function rules.open(monsters)
    local arena = {
      bodies = {}, occupants = {}, minds = {}, ids = {}, lives = {}, arrows = {}, poison = {},
      moves = {}, casts = {}, free_ids = {}, monsters = monsters, next_id = 0, tick = 0, events = 0,
    }
    for _ = 1, monsters do drop_anywhere(arena, (create(arena, MONSTER))) end
    return arena
  end

  ---@param arena Arena
  ---@param name string
  function rules.enter(arena, name)
    local id = create(arena, PLAYER)
    arena.ids[name], arena.lives[id] = id, arena.lives[id] or 0
    drop_anywhere(arena, id)
  end

  ---@param arena Arena
  ---@param name string
  function rules.leave(arena, name)
    local id = arena.ids[name]
    arena.ids[name], arena.moves[id], arena.casts[id] = nil, nil, nil
    end_life(arena, id)
    destroy(arena, id)
  end

  ---@param arena Arena
  function rules.step(arena)
    local tick = arena.tick + 1
    arena.tick = tick
    for id, way in pairs(arena.moves) do walk(arena, id, way) end
    for id, skill in pairs(arena.casts) do cast(arena, arena.bodies[id], skill) end
    arena.moves, arena.casts = {}, {}
    for id, shot in pairs(arena.arrows) do
      if (tick - shot) % 2 == 1 then fly(arena, id) end
    end
    for id, left in pairs(arena.poison) do
      arena.poison[id] = left > 1 and left - 1 or nil
      hurt(arena, id, 1)
    end
    -- A monster acts in every fourth tick, and looks for a target once a second.
    for id = tick % 4, arena.monsters - 1, 4 do hunt(arena, id, id % 20 == tick % 20) end
  end

  return rules
end
