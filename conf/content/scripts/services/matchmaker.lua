-- Matches players by rating. The queue "matchmaker/NAME" fills rooms of the row NAME to their capacity.
-- A room mails "enqueue" and "dequeue", and gets "unmatched" for a player who gets no match.
-- A match's room opens with the params `party` and `matchmaker`, and mails "release" for each
-- player who leaves it.

---@type troupe.Service
local service = { on = {}, mail = {}, timer = {} }

-- How far apart the ratings in a match may be at first, and how fast that grows while a player waits.
local first_gap, gap_per_second = 100, 50
local max_wait_ms = 5000 -- After this wait, a match starts even if it is not full.
local max_match_ms = 10 * 60 * 1000 -- A player is released after this, even if its match never does it.

function service.open(room)
  room.secret.waiting, room.secret.playing = {}, {}
end

---@param room troupe.Room
---@param entry { name: string, from: troupe.Address? }
local function report_unmatched(room, entry)
  if entry.from then room:mail(entry.from, "unmatched", entry.name) end
end

function service.mail.enqueue(room, player, from)
  local entry = { name = player.name, rating = player.rating, from = from, since = room.time }
  if room.secret.playing[entry.name] or not content.rooms[room.key or ""] then return report_unmatched(room, entry) end
  room.secret.waiting[entry.name] = entry
  room.secret.timer = room.secret.timer or room:after(500, "match")
end

function service.mail.dequeue(room, name)
  room.secret.waiting[name] = nil
end

function service.mail.release(room, name, from)
  local match = room.secret.playing[name]
  -- Late mail from an earlier match must not release the player from a later one.
  if match and match.id == from then
    room:cancel(match.timer)
    room.secret.playing[name] = nil
  end
end

function service.timer.expire(room, name)
  room.secret.playing[name] = nil
end

---@param room troupe.Room
---@param group table[]
local function start(room, group)
  local party = {}
  for index, entry in ipairs(group) do
    party[index], room.secret.waiting[entry.name] = entry.name, nil
    room.secret.playing[entry.name] = { from = entry.from, timer = room:after(max_match_ms, "expire", entry.name) }
  end
  local params = { party = party, matchmaker = room.address }
  room:open({ blueprint = assert(room.key), party = party, params = params }, party)
end

---Goes through the queue in order of rating, and starts a match for each group of neighbours that is
---full or has waited long enough.
function service.timer.match(room)
  local queue, size = {}, content.rooms[room.key].capacity
  for _, entry in pairs(room.secret.waiting) do table.insert(queue, entry) end
  table.sort(queue, function(a, b) return a.rating < b.rating end)
  local first = 1
  while queue[first] do
    local group, waited = { queue[first] }, room.time - queue[first].since
    for index = first + 1, math.min(first + size - 1, #queue) do
      if queue[index].rating - group[1].rating > first_gap + gap_per_second * waited / 1000 then break end
      table.insert(group, queue[index])
    end
    local is_ready = #group == size or waited >= max_wait_ms
    if is_ready then start(room, group) end
    first = first + (is_ready and #group or 1)
  end
  room.secret.timer = next(room.secret.waiting) and room:after(500, "match")
end

---Records the room of a match. Players who could not be taken there are released at once.
function service.opened(room, id, missing, party)
  for _, name in ipairs(party) do
    if room.secret.playing[name] then room.secret.playing[name].id = id end
  end
  for _, name in ipairs(id and missing or party) do
    report_unmatched(room, { name = name, from = (room.secret.playing[name] or {}).from })
    service.mail.release(room, name, id)
  end
end

---The room that queued a player has closed in the meantime. Nothing needs to be done.
function service.undelivered() end

return service
