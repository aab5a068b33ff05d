-- A room with one player, which is paired with another such room.
---@type troupe.Game
local game = { on = {}, mail = {} }

function game.join(room, player)
  player:pay { gold = 1000000 }
  room:mail("pairing", "pair", player.name)
end

function game.mail.paired(room, partner) room.secret.partner = partner end

function game.on.mail(room, _, count)
  if not room.secret.partner then return end
  for number = 1, count do
    room:mail(room.secret.partner.room, "note", { number = number, text = "a line of about this length" })
  end
end

function game.mail.note(room) room.secret.notes = (room.secret.notes or 0) + 1 end

function game.on.transfer(room, player)
  local partner = room.secret.partner
  if partner then room:transfer { [player.name] = { gold = -1 }, [partner.name] = { gold = 1 } } end
end

-- One mail goes to and fro, so each step finds the cluster idle.
function game.on.serve(room)
  local partner = room.secret.partner
  if not partner or partner.room < room.id or room.secret.has_served then return end
  room.secret.has_served = true
  room:mail(partner.room, "ball")
end

function game.mail.ball(room) room:mail(room.secret.partner.room, "ball") end

function game.on.open_services(room, player, count)
  for _ = 1, count do
    room.secret.opened = (room.secret.opened or 0) + 1
    room:mail("counter/" .. player.name .. "-" .. room.secret.opened, "count")
  end
end

return game
