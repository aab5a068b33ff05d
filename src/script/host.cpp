#include "script/host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/crypto.hpp"
#include "lua/limits.hpp"
#include "script/arguments.hpp"
#include "script/player_data.hpp"
#include "script/tables.hpp"
#include "troupe/reason.hpp"

// The host's ticks and players, and how it runs one handler.
namespace troupe::script {
namespace {

/// Backing up players' data for each timer is not the script's own work, so it must not make the
/// room fail. Once it has taken this much, the timers that are still due wait for the next tick.
constexpr std::int64_t max_guard_work = lua::max_work / 2;

/// Drops the requests after the first `count` that `is_kept` does not accept, and returns whether
/// there were any to drop. Messages to players still go out.
bool drop_requests(room::Effects& effects, std::size_t count, const auto& is_kept) {
  const auto first = effects.requests.begin() + static_cast<std::ptrdiff_t>(count);
  const auto dropped =
      std::ranges::remove_if(first, effects.requests.end(), [&](const room::Request& request) {
        return !std::holds_alternative<room::Tell>(request) && !is_kept(request);
      });
  const bool has_dropped = !dropped.empty();
  effects.requests.erase(dropped.begin(), dropped.end());
  return has_dropped;
}

/// Whether the request changes the balances only of accounts other than these players'. Mail and
/// new rooms are for no account, so any player's data may be the record of them.
bool pays_only_others(const room::Request& request, const std::set<ObjectId>& players,
                      Program& program) {
  if (const auto* reward = std::get_if<room::Reward>(&request)) {
    return !players.contains(reward->player);
  }
  const auto* transfer = std::get_if<room::Transfer>(&request);
  return transfer != nullptr && std::ranges::none_of(transfer->changes, [&](const auto& change) {
           return players.contains(program.player_named(change.account));
         });
}

/// The time since the last call of the `tick` handler, or nothing if no call is due in this tick. A
/// room that opened without that handler has the shortest tick. If a reload adds the handler, it is
/// called only at the rate of the room's blueprint.
std::optional<double> tick_handler_seconds(const RoomContext& room) {
  const TickLength own = room.origin.tick_length();
  const TickLength wanted = room.origin.blueprint->tick_length();
  if (own != shortest_tick || room.origin.blueprint->kind != script_kind_name) return own.seconds();
  const auto count_at = [&](Tick tick) { return wanted.tick_at(own.ms_at(tick)); };
  if (count_at(room.tick) == count_at(room.tick - 1)) return std::nullopt;
  return wanted.seconds();
}

}  // namespace

Host& Host::of(lua_State* state) {
  return Program::of(state).host();
}

ObjectId Host::player_at(lua_State* state, int index) {
  return Program::player_at(state, index);
}

room::Effects& Host::effects() {
  return *room_->effects;
}

bool Host::has(Handler handler) {
  return program().has(handler);
}

void Host::push_player(ObjectId player) {
  program().push_player(player);
}

void Host::begin_change() {
  lua::Sandbox& sandbox = program().sandbox();
  image_.clear();
  if (std::exchange(room_->has_unchecked_changes, true)) return;
  sandbox.prefetch();
  sandbox.reset_work_budget();
}

void Host::reset_work_budget() {
  program().sandbox().reset_work_budget();
}

std::int64_t Host::work_left() {
  return program().sandbox().work_left();
}

std::int64_t Host::work_so_far() {
  return lua::max_work - work_left() + room_->guard_work;
}

void Host::call(Handler handler, const Push& push, int results, const Read& read) {
  begin_change();
  lua_State* const state = program_->state();
  if (lua_checkstack(state, LUA_MINSTACK) == 0) throw lua::Fault("handlers are nested too deeply");
  const int top = lua_gettop(state);
  const std::size_t earlier_requests = effects().requests.size();
  const bool was_finished = room_->is_finished;
  // A hook may run within another handler. The outermost one guards the data for both.
  const bool is_outermost = room_->data_guard == DataGuard::none;
  const bool is_undoable = is_outermost && !Program::is_hook(handler);
  if (is_outermost) room_->data_guard = is_undoable ? DataGuard::undo : DataGuard::check_only;

  // The data may be the record of a request, such as "this reward has been claimed". So a request
  // is dropped only if the changes to the data are not stored either.
  const auto drop = [&](const auto& is_kept) {
    bool has_dropped = drop_requests(effects(), earlier_requests, is_kept);
    if (!was_finished && room_->is_finished) {
      has_dropped |= !std::exchange(effects().settlement->rewards, {}).empty();
    }
    return has_dropped;
  };
  const auto check_data = [&]() -> std::optional<std::string> {
    if (!is_outermost) return std::nullopt;
    const std::optional<DataProblem> problem =
        check_data_changes(*program_, *room_, effects().requests.size() > earlier_requests);
    if (!problem) return std::nullopt;
    // A hook's changes to the other players' data stay, so those players are still paid.
    drop([&](const room::Request& request) {
      return !is_undoable && pays_only_others(request, problem->players, *program_);
    });
    return problem->cause;
  };
  const auto end_after_error = [&] {
    lua_settop(state, top);
    if (is_undoable && drop([](const room::Request&) { return false; })) {
      return undo_data_changes(*program_, *room_);
    }
    check_data();
  };
  try {
    program_->push_handler(handler);
    program_->sandbox().call(1 + (push ? push(state) : 0), results);
    if (read) read(state);
  } catch (const BadValue& error) {
    end_after_error();
    throw lua::Error(error.what());
  } catch (const lua::Error&) {
    end_after_error();
    throw;
  }
  lua_settop(state, top);
  if (const auto cause = check_data()) throw lua::Error(*cause);
}

bool Host::run(Handler handler, const Push& push, int results, const Read& read) {
  if (!has(handler)) return false;
  try {
    call(handler, push, results, read);
    return true;
  } catch (const lua::Error& error) {
    room_->log(fmt::format("{}{}{} failed: {}{}{}", handler.group, handler.group.empty() ? "" : ".",
                           handler.name, error.what(), error.traceback().empty() ? "" : "\n",
                           error.traceback()),
               true);
    return false;
  }
}

void Host::start_tick(Tick tick, room::Effects& effects) {
  RoomContext& room = *room_;
  room.tick = tick;
  room.guard_work = room.inbox_work = 0;
  if (room.reload_effects) effects.append(std::move(*std::exchange(room.reload_effects, nullptr)));
  room.effects = &effects;
  if (!std::exchange(room.has_patches, false)) return;
  room.short_names_sent = room.short_names.all().size();
  if (room.state_tracker) room.state_tracker->clear_patch();
  for (auto& [id, player] : room.players) {
    if (player.view_tracker) player.view_tracker->clear_patch();
  }
}

void Host::open() {
  if (std::exchange(room_->is_open, true)) return;
  begin_change();
  // Clients can call a service with any key, and that alone must leave nothing in the database. So
  // a service with a key is blank as `open` leaves it. Any other is blank only as it was before
  // `open`.
  const bool is_keyed = !room_->key().empty();
  if (room_->is_service() && !is_keyed) room_->blank_hash = hash_of(save_tables(*program_, *room_));
  room_->sets_timers_from_open = is_keyed;
  run({"", "open"});
  room_->sets_timers_from_open = false;
  if (is_keyed) room_->blank_hash = hash_of(save_tables(*program_, *room_));
}

bool Host::run_due_timer() {
  if (room_->guard_work >= max_guard_work) return false;
  const std::optional<Timer> timer =
      room_->is_finished ? std::nullopt : room_->timers.take_due(room_->tick);
  if (!timer) return false;
  if (!has({"timer", timer->name})) {
    room_->log(fmt::format("a timer is dropped: the script has no timer.{}", timer->name), true);
  }
  room_->sets_timers_from_open = timer->is_from_open;
  run({"timer", timer->name}, [&](lua_State* state) {
    lua::push_value(state, timer->args.bytes);
    return 1;
  });
  room_->sets_timers_from_open = false;
  return true;
}

void Host::begin_tick(Tick tick, room::Effects& effects) {
  start_tick(tick, effects);
  open();
  while (run_due_timer()) {
  }
}

void Host::run_tick_handler() {
  if (!has_tick_handler_ || room_->is_finished) return;
  const std::optional<double> seconds = tick_handler_seconds(*room_);
  if (!seconds) return;
  run({"", "tick"}, [&](lua_State* state) {
    lua_pushnumber(state, *seconds);
    return 1;
  });
}

std::size_t Host::end_tick() {
  if (!std::exchange(room_->has_unchecked_changes, false)) return 0;
  const std::size_t size = check_tables(*program_, *room_);
  room_->has_patches = true;
  if (std::exchange(room_->message_work, 0) > 0) {
    for (auto& [id, player] : room_->players) player.message_work = 0;
  }
  return size;
}

Tick Host::next_due() const {
  if (room_->is_finished) return never;
  const bool must_open = !room_->is_open && !room_->is_service();
  return must_open || has_tick_handler_ ? 0 : room_->timers.next_due();
}

void Host::add_player(const room::Entrant& entrant) {
  begin_change();
  Player& player = room_->players[entrant.player];
  player.name = entrant.name;
  player.display_name = entrant.display_name;
  player.balances = entrant.balances;
  room_->join_order.push_back(entrant.player);
  lua_newtable(program_->state());
  push_table(program_->state(), entrant.data);
  program_->add_player(entrant.player, player.name);
  mark_data_stored(*program_, *room_, entrant.player);
}

void Host::unlist_player(ObjectId player) {
  begin_change();
  if (std::erase(room_->join_order, player) > 0) {
    program_->unlist_player(room_->players.at(player).name);
  }
}

void Host::drop_player(ObjectId player) {
  unlist_player(player);
  program_->remove_player(player);
  room_->checked_data.erase(player);
  room_->players.erase(player);
}

void Host::leave(ObjectId player, std::string_view reason) {
  unlist_player(player);
  run({"", "leave"}, [&](lua_State* state) {
    push_player(player);
    push_text(state, reason);
    return 2;
  });
  program_->sandbox().check_file_variables();
  save_data_if_changed(*program_, *room_, player);
  drop_player(player);
}

void Host::set_connected(ObjectId player, bool is_connected) {
  room_->players.at(player).is_connected = is_connected;
  run({"", is_connected ? "resume" : "disconnect"}, [&](lua_State*) {
    push_player(player);
    return 1;
  });
}

void Host::set_balances(ObjectId player, const Amounts& balances) {
  room_->players.at(player).balances = balances;
  if (!program_) return;
  lua_pushnil(program_->state());
  program_->pop_into_slot(player, Program::balances);
}

}  // namespace troupe::script
