---@type troupe.Service
local service = { mail = {} }

function service.mail.pair(room, name, from)
  local first, second = room.state.waiting, { name = name, room = from }
  room.state.waiting = not first and second or nil
  if not first or not from then return end
  room:mail(first.room, "paired", second)
  room:mail(from, "paired", first)
end

return service
