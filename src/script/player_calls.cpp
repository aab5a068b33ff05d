#include "lua/sandbox.hpp"
#include "room/requests.hpp"
#include "script/arguments.hpp"
#include "script/calls.hpp"
#include "script/player_data.hpp"
#include "script/room_context.hpp"
#include "troupe/reason.hpp"

namespace troupe::script {
namespace {

int send_to_player(lua_State* state) {
  const ObjectId player = Host::player_at(state, 1);
  send_message(state, player, message_at(state, 2, lua::Recipient::client));
  return 0;
}

int pay(lua_State* state) {
  const ObjectId player = Host::player_at(state, 1);
  Amounts items = rewards_at(state, 2, "a payment");
  // The stored data must not be older than this reward, even if the script has changed it through
  // another reference to its tables.
  note_data_access(Program::of(state), Host::of(state).room(), player);
  add_request(state, room::Reward{player, std::move(items)});
  return 0;
}

int kick(lua_State* state) {
  constexpr std::int64_t work_of_a_kick = 100;
  const ObjectId player = Host::player_at(state, 1);
  std::string why = lua_isnoneornil(state, 2) ? reason::kicked : text_at(state, 2, "a reason");
  room::check_name("a reason", why);
  lua::Sandbox::of(state).charge(work_of_a_kick);
  Host::of(state).effects().kicks.push_back({player, std::move(why)});
  return 0;
}

}  // namespace

void add_player_methods(lua_State* state) {
  add_methods(state, {{"send", send_to_player}, {"pay", pay}, {"kick", kick}});
}

}  // namespace troupe::script
