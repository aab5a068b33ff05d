-- It has some state, and a timer that is a day off.
---@type troupe.Service
local service = { mail = {}, timer = {} }

function service.mail.count(room)
  room.state.count = (room.state.count or 0) + 1
  room:after(24 * 60 * 60 * 1000, "reset")
end

function service.timer.reset(room) room.state.count = nil end

return service
