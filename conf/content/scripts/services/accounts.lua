-- The service called "accounts" gets the mail "deleted" for each account that is deleted.

---@type troupe.Service
local service = { mail = {} }

function service.mail.deleted(room, message)
  room:mail("party", "forget", message.account)
  room:mail("leaderboard/rating", "forget", message.account)
  room:mail("matchmaker/dungeon", "dequeue", message.account)
end

return service
