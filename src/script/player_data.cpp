#include "script/player_data.hpp"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <utility>

#include "core/crypto.hpp"
#include "lua/image.hpp"
#include "lua/values.hpp"
#include "lua/walk.hpp"
#include "script/tables.hpp"
#include "troupe/reason.hpp"

namespace troupe::script {
namespace {

/// The work of backing up one byte of data before a handler, and of checking it afterwards.
constexpr std::int64_t work_of_a_guarded_byte = 6;

/// The room's image contains the data too. Throws BadValue if an image cannot hold it.
void check_for_image(Program& program, const Player& player, ObjectId id) {
  lua_State* const state = program.state();
  lua::restoring_stack(state, [&] {
    program.push_slot(id, Program::data);
    lua::check_saveable(
        state, lua_gettop(state), [&] { return slot_name(player, "data"); }, limit::hidden_bytes);
    lua_pop(state, 1);
  });
}

/// Throws BadValue if the database cannot hold the data.
Value encode_data(Program& program, const Player& player, ObjectId id) {
  lua_State* const state = program.state();
  return lua::restoring_stack(state, [&] {
    program.push_slot(id, Program::data);
    Value data = lua::to_value(state, lua_gettop(state), slot_name(player, "data"),
                               room::limit::player_data_bytes, lua::Recipient::script);
    lua_pop(state, 1);
    return data;
  });
}

/// Throws BadValue if either the room's image or the database cannot hold the data.
Value read_data(Program& program, const RoomContext& room, ObjectId id) {
  const Player& player = room.players.at(id);
  check_for_image(program, player, id);
  return encode_data(program, player, id);
}

/// If the data cannot be saved even before the handler changes it, the player is kicked.
TableBackup back_up_data(Program& program, RoomContext& room, ObjectId player) {
  Value data;
  try {
    data = encode_data(program, room.players.at(player), player);
  } catch (const BadValue& error) {
    room.effects->kicks.push_back({player, reason::script_error});
    program.sandbox().charge(work_of_a_guarded_byte * room::limit::player_data_bytes);
    throw lua::Error(error.what());
  }
  room.guard_work += work_of_a_guarded_byte * std::ssize(data.bytes);
  program.push_slot(player, Program::data);
  TableBackup backup(program.state(), -1, std::move(data));
  lua_pop(program.state(), 1);
  return backup;
}

void end_data_guard(Program& program, RoomContext& room) {
  for (const auto& [player, backup] : room.accessed_data) {
    room.players.at(player).is_data_guarded = false;
    if (backup) backup->release(program.state());
  }
  room.accessed_data.clear();
  room.data_guard = DataGuard::none;
}

}  // namespace

Value data_of(Program& program, const RoomContext& room, ObjectId player) {
  return as_fault([&] { return read_data(program, room, player); });
}

void mark_data_stored(Program& program, RoomContext& room, ObjectId player) {
  room.players.at(player).data_hash = hash_of(data_of(program, room, player).bytes);
  room.checked_data.erase(player);
}

void note_data_access(Program& program, RoomContext& room, ObjectId id) {
  Player& player = room.players.at(id);
  if (room.data_guard != DataGuard::none && !player.is_data_guarded) {
    std::optional<TableBackup> backup;
    if (room.data_guard != DataGuard::check_only) backup = back_up_data(program, room, id);
    room.accessed_data.push_back({id, std::move(backup)});
    player.is_data_guarded = true;
  }
  player.may_have_changed_data = true;
}

std::optional<DataProblem> check_data_changes(Program& program, RoomContext& room,
                                              bool has_requests) {
  std::optional<DataProblem> problem;
  if (room.data_guard == DataGuard::undo || has_requests) {
    std::vector<std::pair<ObjectId, Value>> checked;
    checked.reserve(room.accessed_data.size());
    for (const AccessedData& accessed : room.accessed_data) {
      try {
        checked.emplace_back(accessed.player, read_data(program, room, accessed.player));
      } catch (const BadValue& error) {
        room.guard_work += work_of_a_guarded_byte * room::limit::player_data_bytes;
        if (!problem) problem = DataProblem{error.what(), {}};
        problem->players.insert(accessed.player);
        if (room.data_guard == DataGuard::undo) {
          undo_data_changes(program, room);
          return problem;
        }
      }
    }
    for (auto& [player, data] : checked) room.checked_data[player] = std::move(data);
  }
  end_data_guard(program, room);
  return problem;
}

// Two players' data may share a table. Its oldest backup must then be restored last.
void undo_data_changes(Program& program, RoomContext& room) {
  for (const auto& [player, backup] : boost::adaptors::reverse(room.accessed_data)) {
    if (!backup) continue;
    backup->restore_and_push(program.state());
    program.pop_into_slot(player, Program::data);
  }
  end_data_guard(program, room);
}

void save_data_if_changed(Program& program, RoomContext& room, ObjectId id) {
  Player& player = room.players.at(id);
  const bool was_accessed = std::exchange(player.may_have_changed_data, false);
  std::optional<Value> data;
  if (const auto checked = room.checked_data.find(id); checked != room.checked_data.end()) {
    data = std::move(checked->second);
    room.checked_data.erase(checked);
  }
  try {
    data = read_data(program, room, id);
  } catch (const BadValue& error) {
    if (was_accessed) {
      as_fault([&] { check_for_image(program, player, id); });
      // The script may have recorded a world's reward for a kill in the data that is now lost.
      std::erase_if(room.effects->rewards,
                    [id](const auto& reward) { return reward.player == id; });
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
