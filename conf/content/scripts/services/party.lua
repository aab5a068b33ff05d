-- Parties. Clients call "invite", "accept", "leave" and "members", and get the messages "invited"
-- and "party".
-- A room mails "watch" with a player's name, and then gets the mail "party" at each change.

---@type troupe.Service
local service = { on = {}, mail = {}, timer = {} }

local max_members, invitation_ms = 5, 60000
local sweep_ms = 60 * 60 * 1000
local idle_ms = 24 * sweep_ms -- A party ends when none of its members has entered a world for so long.
local max_ends_per_sweep = 20 -- This limits the work of a sweep. If more are due, the next comes in a second.

function service.open(room)
  -- party_of maps each member's name to its party's one table: { members, rooms, seen_at }.
  -- invitations maps each sender's name to its latest invitation.
  room.secret.party_of, room.secret.invitations = {}, {}
end

---@param room troupe.Room
---@param party { members: string[], rooms: table<string, troupe.Address> }
---@param left string?
local function publish(room, party, left)
  for _, address in pairs(party.rooms) do room:mail(address, "party", { members = party.members, left = left }) end
  for _, name in ipairs(party.members) do room:tell(name, "party", #party.members > 1 and party.members or {}) end
  if left then room:tell(left, "party", {}) end
end

---@param room troupe.Room
---@param party { seen_at: integer? }
local function keep_alive(room, party)
  party.seen_at = room.time
  room.secret.sweep = room.secret.sweep or room:after(sweep_ms, "sweep")
end

---Ends the idle parties. One timer serves all of them, because the number of timers is limited.
function service.timer.sweep(room)
  local party_of, ended = room.secret.party_of, 0
  for _, party in pairs(party_of) do
    if room.time >= party.seen_at + idle_ms then
      while #party.members > 1 do service.mail.forget(room, party.members[#party.members]) end
      ended = ended + 1
      if ended == max_ends_per_sweep then break end
    end
  end
  room.secret.sweep = next(party_of) and room:after(ended == max_ends_per_sweep and 1000 or sweep_ms, "sweep")
end

function service.on.invite(room, caller, name)
  -- An address with a key, such as "party/x", is another instance with a rate limit of its own.
  if room.key then return false, "noSuchService" end
  if type(name) ~= "string" or not name:find("^%C+$") or #name > 64 or name == caller.name then
    return false, "noSuchPlayer"
  end
  if room.secret.party_of[name] then return false, "alreadyInParty" end
  local last = room.secret.invitations[caller.name]
  if last and room.time < last.at + 1000 then return false, "tooManyInvitations" end
  room:cancel(last and last.timer)
  local timer = room:after(invitation_ms, "expire", caller.name)
  room.secret.invitations[caller.name] = { to = name, at = room.time, timer = timer }
  room:tell(name, "invited", { from = caller.name, display_name = caller.display_name })
end

function service.timer.expire(room, from)
  room.secret.invitations[from] = nil
end

function service.on.accept(room, caller, from)
  local party_of, invitation = room.secret.party_of, room.secret.invitations[from or ""]
  if not invitation or invitation.to ~= caller.name then return false, "notInvited" end
  if party_of[caller.name] then return false, "alreadyInParty" end
  local party = party_of[from] or { members = { from }, rooms = {} }
  if #party.members >= max_members then return false, "partyFull" end
  invitation.to = nil
  table.insert(party.members, caller.name)
  party_of[from], party_of[caller.name] = party, party
  keep_alive(room, party)
  publish(room, party)
  return party.members
end

---Removes a player from its party. The service "accounts" mails this when an account is deleted.
function service.mail.forget(room, name)
  local party_of = room.secret.party_of
  local party = party_of[name]
  if not party then return end
  for index = #party.members, 1, -1 do
    if party.members[index] == name then table.remove(party.members, index) end
  end
  publish(room, party, name)
  party_of[name], party.rooms[name] = nil, nil
  if #party.members == 1 then party_of[party.members[1]] = nil end
end

function service.on.leave(room, caller)
  if not room.secret.party_of[caller.name] then return false, "notInParty" end
  service.mail.forget(room, caller.name)
end

function service.on.members(room, caller)
  local party = room.secret.party_of[caller.name]
  return party and party.members or {}
end

function service.mail.watch(room, name, from)
  if not from then return end
  local party = room.secret.party_of[name]
  if party then
    party.rooms[name] = from
    keep_alive(room, party)
  end
  room:mail(from, "party", party and { members = party.members } or { members = {}, left = name })
end

---A room that was watching has closed. The player's next room will mail "watch" again.
function service.undelivered() end

return service
