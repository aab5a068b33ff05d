#include <fmt/format.h>

#include <algorithm>

#include "core/crypto.hpp"
#include "core/overloaded.hpp"
#include "lua/limits.hpp"
#include "script/arguments.hpp"
#include "script/host.hpp"
#include "script/player_data.hpp"
#include "script/tables.hpp"
#include "troupe/reason.hpp"

// How the host runs the handlers for joins, messages, calls and other inbox items.
namespace troupe::script {
namespace {

// Clients and other rooms choose how many messages and inbox items a tick has, so those must not be
// able to use up the tick's work budget. Past these shares, messages are refused and items wait.
constexpr std::int64_t work_for_all_messages = lua::max_work / 2;
constexpr std::int64_t work_for_one_players_messages = lua::max_work / 4;
constexpr std::int64_t work_for_inbox = lua::max_work / 4;

bool changes_balances(const room::Request& request) {
  return std::holds_alternative<room::Reward>(request) ||
         std::holds_alternative<room::Transfer>(request);
}

/// If the handler's two results on top of the stack are `false` and a reason, this returns the
/// reason. Otherwise it returns an empty string.
std::string refusal_on_top(lua_State* state) {
  const bool is_false = lua_isboolean(state, -2) && lua_toboolean(state, -2) == 0;
  if (!is_false || lua_isnil(state, -1)) return {};
  room::Result result;
  result.refusal = text_at(state, -1, "a refusal's reason");
  if (result.refusal.empty()) throw lua::Error("a refusal's reason cannot be empty");
  room::check(result);
  return result.refusal;
}

void push_caller(lua_State* state, const room::Call& call) {
  lua_createtable(state, 0, 3);
  push_text(state, call.caller);
  lua_setfield(state, -2, "name");
  push_text(state, call.display_name.empty() ? call.caller : call.display_name);
  lua_setfield(state, -2, "display_name");
  lua_pushboolean(state, static_cast<int>(call.is_muted));
  lua_setfield(state, -2, "muted");
}

// Each of these pushes the arguments of its item's handler, and returns their number.

int push_arguments(lua_State* state, const room::ReceivedMail& mail) {
  lua::push_value(state, mail.message.value.bytes);
  push_address(state, mail.from);
  return 2;
}

int push_arguments(lua_State* state, const room::Undelivered& undelivered) {
  push_address(state, undelivered.mail.address);
  push_text(state, undelivered.mail.message.name);
  lua::push_value(state, undelivered.mail.message.value.bytes);
  return 3;
}

int push_arguments(lua_State* state, const room::TransferResult& result) {
  lua_pushboolean(state, static_cast<int>(result.refusal.empty()));
  lua::push_value(state, result.context.bytes);
  result.refusal.empty() ? lua_pushnil(state) : push_text(state, result.refusal);
  return 3;
}

int push_arguments(lua_State* state, const room::OpenResult& result) {
  result.room == 0 ? lua_pushnil(state) : lua_pushinteger(state, result.room);
  lua_newtable(state);
  for (lua_Integer place = 1; const std::string& name : result.missing) {
    push_text(state, name);
    lua_rawseti(state, -2, place++);
  }
  lua::push_value(state, result.context.bytes);
  return 3;
}

}  // namespace

std::optional<std::string> Host::join(ObjectId player) {
  if (!has({"", "join"})) return std::nullopt;
  std::vector<room::Request>& requests = effects().requests;
  const auto earlier = std::ssize(requests);
  std::string refusal;
  const auto push = [&](lua_State*) {
    push_player(player);
    return 1;
  };
  // A handler that failed may have been about to refuse the player, so that counts as a refusal.
  if (!run({"", "join"}, push, 2, [&](lua_State* state) { refusal = refusal_on_top(state); })) {
    refusal = reason::script_error;
  }
  if (refusal.empty()) return std::nullopt;
  // A refused player's changes to its data are not stored. They may be the record of a reward or a
  // transfer, so those are dropped too.
  if (std::ssize(requests) > earlier &&
      hash_of(data_of(player).bytes) != room_->players.at(player).data_hash) {
    requests.erase(std::remove_if(requests.begin() + earlier, requests.end(), changes_balances),
                   requests.end());
  }
  drop_player(player);
  return refusal;
}

room::Result Host::answer(const room::Message& message,
                          const std::function<void(lua_State*)>& push_sender) {
  room::Result result;
  const auto push = [&](lua_State* state) {
    push_sender(state);
    lua::push_client_value(state, message.value.bytes);
    return 2;
  };
  const auto read = [&](lua_State* state) {
    result.refusal = refusal_on_top(state);
    if (!result.refusal.empty()) return;
    result.value =
        value_at(state, -2, "the answer", room::limit::message_bytes, lua::Recipient::client);
  };
  if (!run({"on", message.name}, push, 2, read)) return {.refusal = reason::script_error};
  return result;
}

bool Host::handle_message(ObjectId player, room::InputNumber number, const room::Message& message) {
  if (!has({"on", message.name})) return false;
  Player& sender = room_->players.at(player);
  room::Result result;
  if (room_->is_finished) {
    result.refusal = reason::finished;
  } else if (room_->message_work >= work_for_all_messages ||
             sender.message_work >= work_for_one_players_messages) {
    result.refusal = reason::busy;
  } else {
    begin_change();
    const std::int64_t work_before = work_so_far();
    result = answer(message, [&](lua_State*) { push_player(player); });
    const std::int64_t work = work_so_far() - work_before;
    sender.message_work += work;
    room_->message_work += work;
  }
  if (!result.refusal.empty() || !result.value.is_nil()) {
    effects().answers.push_back({player, number, std::move(result)});
  }
  return true;
}

bool Host::handle_inbox(const room::InboxItem& item) {
  const auto deliver = [&](Handler handler, const auto& what) {
    if (!has(handler)) return false;
    // A service gives each handler a budget of its own, and postpones items by itself.
    if (room_->inbox_work >= work_for_inbox && !room_->is_service()) {
      ++effects().postponed_items;
      return true;
    }
    begin_change();
    const std::int64_t work_before = work_so_far();
    run(handler, [&](lua_State* state) { return push_arguments(state, what); });
    room_->inbox_work += work_so_far() - work_before;
    return true;
  };
  const Overloaded handle{
      [&](const room::ReceivedMail& mail) { return deliver({"mail", mail.message.name}, mail); },
      [&](const room::Undelivered& mail) {
        if (deliver({"", "undelivered"}, mail)) return true;
        room_->log(fmt::format("the mail '{}' could not be delivered to '{}'",
                               mail.mail.message.name, mail.mail.address),
                   true);
        return false;
      },
      [&](const room::TransferResult& result) { return deliver({"", "transferred"}, result); },
      [&](const room::OpenResult& result) { return deliver({"", "opened"}, result); },
      [&](const room::Call& call) {
        if (!room_->is_service() || !has({"on", call.message.name})) return false;
        room::Result result =
            answer(call.message, [&](lua_State* state) { push_caller(state, call); });
        effects().requests.emplace_back(room::Reply{call.id, std::move(result)});
        return true;
      },
      [&](const room::ReplaceData& replacement) {
        begin_change();
        push_table(program_->state(), replacement.data);
        program_->pop_into_slot(replacement.player, Program::data);
        mark_data_stored(*program_, *room_, replacement.player);
        return true;
      },
      [&](const room::ReplaceState& replacement) {
        begin_change();
        replace_tables(*program_, replacement.state);
        return true;
      }};
  return std::visit(handle, item);
}

}  // namespace troupe::script
