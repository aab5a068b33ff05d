-- A square map with a wall on one cell in ten, and searches over it, as in
-- bench/colyseus/src/grid.ts.
local FARTHEST <const> = 10
local LONGEST_CHASE <const> = 20
local STRIDE <const> = 256

---@class Grid
---@field side integer
---@field floor table<integer, integer> A bit for each cell, with a border of walls.

local grid = { DX = { 1, 0, -1, 0 }, DY = { 0, 1, 0, -1 }, STEPS = { 1, STRIDE, -1, -STRIDE } }
local DX, DY, STEPS = grid.DX, grid.DY, grid.STEPS

---The offsets of the cells within that distance, nearest first.
---@type integer[]
grid.AROUND = {}
for distance = 1, FARTHEST do
  for a = 0, distance - 1 do
    local b = distance - a
    for _, offset in ipairs { b + a * STRIDE, b * STRIDE - a, -b - a * STRIDE, a - b * STRIDE } do
      table.insert(grid.AROUND, offset)
    end
  end
end

---@param x integer
---@param y integer
---@return integer
function grid.cell_at(x, y) return (y + 2) * STRIDE + x end

---@param floor table<integer, integer>
---@param cell integer
---@return boolean
function grid.is_floor(floor, cell) return floor[cell >> 6] >> (cell & 63) & 1 == 1 end

---@param side integer At most 246.
---@return Grid
function grid.new(side)
  local floor, seed = {}, 1
  for word = 1, grid.cell_at(0, side + 1) >> 6 do floor[word] = 0 end
  for y = 0, side - 1 do
    for x = 0, side - 1 do
      seed = seed * 48271 % 2147483647
      local cell = grid.cell_at(x, y)
      if seed % 10 ~= 0 then floor[cell >> 6] = floor[cell >> 6] | 1 << (cell & 63) end
    end
  end
  return { side = side, floor = floor }
end

---The first direction of a shortest path round walls and bodies. This is A* with unit costs: an
---estimate grows by 0 or by 2, so two stacks serve as its heap. An entry is a cell and its path's
---first step.
---@param floor table<integer, integer>
---@param occupants table<integer, integer>
---@param from { x: integer, y: integer }
---@param to_x integer
---@param to_y integer
---@return integer? way
function grid.first_step(floor, occupants, from, to_x, to_y)
  local goal, visited = grid.cell_at(to_x, to_y), {}
  local open, later, open_count = { grid.cell_at(from.x, from.y) * 8 }, {}, 1
  for _ = math.abs(to_x - from.x) + math.abs(to_y - from.y), LONGEST_CHASE, 2 do
    local later_count = 0
    while open_count > 0 do
      local cell, first = open[open_count] // 8, open[open_count] % 8
      open_count = open_count - 1
      if not visited[cell] then
        visited[cell] = true
        local dx, dy = goal % STRIDE - cell % STRIDE, goal // STRIDE - cell // STRIDE
        for way = 1, 4 do
          local beside, step = cell + STEPS[way], first == 0 and way or first
          if beside == goal then return step end
          if not visited[beside] and not occupants[beside] and floor[beside >> 6] >> (beside & 63) & 1 == 1 then
            if dx * DX[way] + dy * DY[way] > 0 then
              open_count = open_count + 1
              open[open_count] = beside * 8 + step
            else
              later_count = later_count + 1
              later[later_count] = beside * 8 + step
            end
          end
        end
      end
    end
    open, later, open_count = later, open, later_count
  end
end

return grid
