-- Whispers and a world channel. Clients call "whisper" or "world", and the recipients get a message
-- of the same name.

---@type troupe.Service
local service = { on = {}, timer = {} }

local max_line_length = 200 -- In characters.

-- A rate limit. Each line costs time, and a player may be at max_length burst_ms ahead of the clock.
local whisper_ms, world_ms = 1000, 5000
local burst_ms = 10000

---@param text any
---@param max_length integer
---@return boolean
local function is_line(text, max_length)
  return type(text) == "string" and text:find("%S") ~= nil and not text:find("%c") and utf8.len(text) <= max_length
end

---Returns the reason to refuse a line. If there is none, counts the line against the rate limit.
---@param room troupe.Room
---@param caller troupe.Caller
---@param text any
---@param cost_ms integer
---@return string? refusal
local function admit(room, caller, text, cost_ms)
  -- An address with a key, such as "chat/x", is another instance with a rate limit of its own.
  if room.key then return "noSuchService" end
  if caller.muted then return "muted" end
  if not is_line(text, max_line_length) then return "badChat" end
  local paid_until = math.max(room.secret[caller.name] or 0, room.time) + cost_ms
  if paid_until > room.time + burst_ms then return "tooManyChats" end
  if not next(room.secret) then room:after(burst_ms, "tidy") end
  room.secret[caller.name] = paid_until
end

---Removes the counts that have run out, so that an idle service stores nothing.
function service.timer.tidy(room)
  for name, paid_until in pairs(room.secret) do
    if paid_until <= room.time then room.secret[name] = nil end
  end
  if next(room.secret) then room:after(burst_ms, "tidy") end
end

function service.on.whisper(room, caller, message)
  if type(message) ~= "table" or not is_line(message.to, 64) or #message.to > 64 then return false, "noSuchPlayer" end
  local refusal = admit(room, caller, message.text, whisper_ms)
  if refusal then return false, refusal end
  room:tell(message.to, "whisper", { from = caller.name, display_name = caller.display_name, text = message.text })
end

function service.on.world(room, caller, text)
  local refusal = admit(room, caller, text, world_ms)
  if refusal then return false, refusal end
  room:announce("world", { from = caller.name, display_name = caller.display_name, text = text })
end

return service
