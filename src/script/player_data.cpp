#include "script/player_data.hpp"

#include <algorithm>
#include <utility>

#include "lua/bad_keys.hpp"
#include "lua/image.hpp"
#include "lua/values.hpp"
#include "lua/walk.hpp"
#include "script/tables.hpp"
#include "troupe/reason.hpp"

namespace troupe::script {
namespace {

/// Of copying the data before a handler and after it.
constexpr std::int64_t work_of_a_guarded_byte = 6;

/// The room's image has the data too, so this throws BadValue if an image cannot hold it.
void check_for_image(Program& program, const Player& player, ObjectId id) {
  lua_State* const state = program.state();
  lua::restoring_stack(state, [&] {
    program.push_slot(id, Program::data);
    lua::check_saveable(
        state, lua_gettop(state), [&] { return slot_name(player, "data"); }, limit::hidden_bytes);
    lua_pop(state, 1);
  });
}

/// Throws BadValue if it cannot be saved.
Value read_data(Program& program, const RoomContext& room, ObjectId id) {
  lua_State* const state = program.state();
  const Player& player = room.players.at(id);
  check_for_image(program, player, id);
  return lua::restoring_stack(state, [&] {
    program.push_slot(id, Program::data);
    Value data = lua::to_value(state, lua_gettop(state), slot_name(player, "data"),
                               room::limit::player_data_bytes, lua::Recipient::script);
    lua_pop(state, 1);
    return data;
  });
}

/// Data that cannot be saved even before the handler changes it costs its player the seat.
Value copy_data(Program& program, RoomContext& room, ObjectId player) {
  try {
    Value data = read_data(program, room, player);
    room.guard_work += work_of_a_guarded_byte * std::ssize(data.bytes);
    return data;
  } catch (const BadValue& error) {
    room.effects->kicks.push_back({player, reason::script_error});
    program.sandbox().charge(work_of_a_guarded_byte * room::limit::player_data_bytes);
    throw lua::Error(error.what());
  }
}

void put_data_back(Program& program, ObjectId player, const Value& before) {
  lua_State* const state = program.state();
  push_table(state, before);
  const int fresh = lua_gettop(state);
  program.push_slot(player, Program::data);
  // Another player's data may share a table with this, and would keep the key.
  lua::remove_bad_keys(state, fresh + 1, lua::Recipient::script);
  if (!keep_equal_tables(state, fresh + 1, fresh)) lua_pop(state, 1);
  program.pop_into_slot(player, Program::data);
  lua_settop(state, fresh - 1);
}

}  // namespace

Value data_of(Program& program, const RoomContext& room, ObjectId player) {
  return as_fault([&] { return read_data(program, room, player); });
}

void remember_data(Program& program, RoomContext& room, ObjectId player) {
  room.players.at(player).data_hash = hash_of(data_of(program, room, player).bytes);
  room.checked_data.erase(player);
}

void reach_data(Program& program, RoomContext& room, ObjectId id) {
  Player& player = room.players.at(id);
  if (room.data_guard != DataGuard::none && !player.is_data_guarded) {
    std::optional<Value> before;
    if (room.data_guard == DataGuard::undo) before = copy_data(program, room, id);
    room.reached_data.push_back({id, std::move(before)});
    player.is_data_guarded = true;
  }
  player.may_have_changed_data = true;
}

std::optional<std::string> end_data_guard(Program& program, RoomContext& room, bool has_requests) {
  const DataGuard guard = std::exchange(room.data_guard, DataGuard::none);
  if (room.reached_data.empty()) return std::nullopt;
  const std::vector<ReachedData> reached = std::exchange(room.reached_data, {});
  for (const ReachedData& data : reached) room.players.at(data.player).is_data_guarded = false;
  if (guard == DataGuard::requests && !has_requests) return std::nullopt;
  std::vector<Value> after;
  after.reserve(reached.size());
  try {
    for (const ReachedData& data : reached) after.push_back(read_data(program, room, data.player));
  } catch (const BadValue& error) {
    room.guard_work += work_of_a_guarded_byte * room::limit::player_data_bytes;
    for (const auto& [id, before] : reached) {
      if (before) put_data_back(program, id, *before);
    }
    return error.what();
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    room.checked_data[reached[i].player] = std::move(after[i]);
  }
  return std::nullopt;
}

void save_data_if_changed(Program& program, RoomContext& room, ObjectId id) {
  Player& player = room.players.at(id);
  const bool was_reached = std::exchange(player.may_have_changed_data, false);
  std::optional<Value> data;
  if (const auto checked = room.checked_data.find(id); checked != room.checked_data.end()) {
    data = std::move(checked->second);
    room.checked_data.erase(checked);
  }
  try {
    data = read_data(program, room, id);
  } catch (const BadValue& error) {
    if (was_reached) {
      as_fault([&] { check_for_image(program, player, id); });
      // What a world pays for a kill may have had its record in the data.
      std::erase_if(room.effects->rewards, [id](const auto& paid) { return paid.player == id; });
      room.effects->kicks.push_back({id, reason::script_error});
    }
    room.log(std::string("a change to a player's data is not stored: ") + error.what(), true);
  }
  if (!data) return;
  const std::string hash = hash_of(data->bytes);
  if (std::exchange(player.data_hash, hash) == hash) return;
  room.effects->requests.emplace_back(room::SaveData{id, std::move(*data)});
}

}  // namespace troupe::script
