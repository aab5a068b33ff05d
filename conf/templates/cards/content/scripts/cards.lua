-- Crazy Eights for two. Play a card that has the rank or the suit of the top card, or any eight, or
-- else draw. The game ends when a hand or the deck is empty, and the smaller hand wins.
local HAND, TURN_MS = 5, 20000

---@type troupe.Game
local game = { on = {}, timer = {} }

---@param room troupe.Room
---@param player troupe.Player
local function deal(room, player)
  table.insert(player.view.hand, table.remove(room.secret.deck))
end

-- Tells everybody the sizes of the hands, then ends the game or gives the player its turn.
---@param room troupe.Room
---@param player troupe.Player
local function begin_turn(room, player)
  local state, one, two = room.state, room.players[1], room.players[2]
  state.hands = { [one.name] = #one.view.hand, [two.name] = #two.view.hand }
  state.deck = #room.secret.deck
  room:cancel(room.secret.timer)
  if state.deck == 0 or #one.view.hand == 0 or #two.view.hand == 0 then
    local winner = #one.view.hand < #two.view.hand and one or two -- The second player wins a tie.
    winner:pay { gold = 10 }
    return room:finish { result = winner.name }
  end
  state.turn, state.turn_ends = player.name, room.time + TURN_MS
  room.secret.timer = room:after(TURN_MS, "too_slow")
end

---@param room troupe.Room
local function end_turn(room)
  begin_turn(room, room.players[room.players[1].name == room.state.turn and 2 or 1])
end

function game.join(room, player)
  if room.state.turn then return false, "alreadyDealt" end
  player.view.hand = {} -- Only this player sees its view. No client sees room.secret.
  if #room.players < 2 then return end
  local deck = {}
  for _, suit in ipairs { "clubs", "diamonds", "hearts", "spades" } do
    for rank in ("2 3 4 5 6 7 8 9 10 J Q K A"):gmatch("%w+") do
      table.insert(deck, math.random(#deck + 1), rank .. " of " .. suit)
    end
  end
  room.secret.deck, room.state.top = deck, table.remove(deck)
  for i = 1, 2 * HAND do deal(room, room.players[i % 2 + 1]) end
  room:lock()
  begin_turn(room, room.players[1])
end

function game.leave(room)
  if room.state.turn and not room.finished then room:finish { result = room.players[1].name } end
end

---@param index any The card's position in the hand, from 1. A client can send anything.
function game.on.play(room, player, index)
  if room.state.turn ~= player.name then return false, "notYourTurn" end
  if not player.view.hand[index] then return false, "noSuchCard" end
  local rank, suit = player.view.hand[index]:match("(%w+) of (%w+)")
  local top_rank, top_suit = room.state.top:match("(%w+) of (%w+)")
  if rank ~= "8" and rank ~= top_rank and suit ~= top_suit then return false, "doesNotMatch" end
  room.state.top = table.remove(player.view.hand, index)
  end_turn(room)
end

function game.on.draw(room, player)
  if room.state.turn ~= player.name then return false, "notYourTurn" end
  deal(room, player)
  end_turn(room)
end

function game.timer.too_slow(room)
  room:broadcast("too_slow", room.state.turn)
  game.on.draw(room, room:player(room.state.turn) --[[@as troupe.Player]])
end

return game
