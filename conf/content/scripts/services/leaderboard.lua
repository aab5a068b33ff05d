-- The board "leaderboard/NAME" has the players with the highest scores. A room mails "score", which
-- replaces that player's previous score. Clients can only call "top".

---@type troupe.Service
local service = { on = {}, mail = {} }

local places = 100

---Removes a player's entry. The service "accounts" mails this when an account is deleted.
function service.mail.forget(room, name)
  for place, entry in ipairs(room.state) do
    if entry.name == name then return table.remove(room.state, place) end
  end
end

---Of two equal scores, the earlier one stays ahead.
function service.mail.score(room, entry)
  assert(type(entry.name) == "string" and type(entry.score) == "number", "a score is { name, score }")
  service.mail.forget(room, entry.name)
  local board, place = room.state, #room.state + 1
  while place > 1 and board[place - 1].score < entry.score do place = place - 1 end
  table.insert(board, place, { name = entry.name, display_name = entry.display_name, score = entry.score })
  board[places + 1] = nil
end

function service.on.top(room, _, count)
  local last = math.type(count) == "integer" and math.min(math.max(count, 0), places) or 10
  return table.move(room.state, 1, last, 1, {})
end

return service
