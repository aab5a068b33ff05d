#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>
#include <vector>

#include "lua/change_tracker.hpp"
#include "room/shortest_tick.hpp"
#include "script/table_backup.hpp"
#include "script/timers.hpp"
#include "troupe/kind.hpp"

namespace troupe::script {

inline constexpr std::string_view script_kind_name = "script";
inline constexpr std::string_view service_kind_name = "service";

using room::shortest_tick;

/// The largest size that each of a room's tables may have when it is saved.
namespace limit {
inline constexpr std::size_t state_bytes = 1 << 20;  ///< `room.state` in a room with players.
inline constexpr std::size_t view_bytes = 256 << 10;
inline constexpr std::size_t hidden_bytes = 4 << 20;  ///< Each table that no client sees.
inline constexpr std::size_t image_bytes = 32 << 20;  ///< All of a room's tables together.
}  // namespace limit

/// What the host knows of a player, apart from its Lua tables.
struct Player {
  std::string name;
  std::string display_name;  ///< Empty if the player has none.
  Amounts balances;
  std::string data_hash;  ///< The hash of the data that the database has.
  bool is_connected = true;

  // The rest is not saved.
  bool may_have_changed_data = false;  ///< A handler has accessed its data in this tick.
  bool is_data_guarded = false;        ///< The player is in RoomContext::accessed_data.
  std::int64_t message_work = 0;       ///< The work that its messages have taken in this tick.
  std::optional<lua::ChangeTracker> view_tracker;  ///< Made when it is first needed.
};

/// How the running handler's changes to players' data are checked when it returns.
enum class DataGuard : std::uint8_t {
  none,  ///< No handler is running.

  /// The data is backed up. Its changes are undone if it cannot be saved, or if an error drops the
  /// handler's requests.
  undo,

  /// For hooks, which can run thousands of times in a tick. That is too often to back up data for.
  /// So an error undoes neither their changes nor their requests, and the data is checked only if
  /// the hook has made a request.
  check_only,
};

/// A player whose data the running handler has accessed.
struct AccessedData {
  ObjectId player = ObjectId::none;
  std::optional<TableBackup> backup;  ///< Not with DataGuard::check_only.
};

/// All the state of a scripted room that is not in its Lua tables.
struct RoomContext {
  explicit RoomContext(const room::Origin& from) : origin(from), random(from.random()) {
    // A world draws its own numbers with the same key. Starting half of the generator's range
    // further on keeps the script's numbers apart from those.
    random.state += std::uint64_t{1} << 63;
  }

  bool is_service() const { return origin.blueprint->kind == service_kind_name; }

  /// The part of a service's address after the slash. Empty if there is no slash.
  std::string_view key() const {
    const std::size_t slash = origin.address.find('/');
    return slash == std::string::npos ? "" : std::string_view(origin.address).substr(slash + 1);
  }

  /// The time since the room opened, which it does in tick 1.
  std::int64_t time_ms() const { return origin.tick_length().ms_at(tick - 1); }

  /// Adds a line to the tick's log, unless that is full. The limit keeps a loop that prints from
  /// using up memory, and it is higher for errors so that prints cannot hide them.
  void log(std::string text, bool is_error) const {
    const std::size_t max_lines = is_error ? 200 : 100;
    if (effects->log.size() < max_lines) effects->log.push_back({std::move(text), is_error});
  }

  room::Origin origin;
  Tick tick = 0;
  Random random;
  boost::container::flat_map<ObjectId, Player> players;
  std::vector<ObjectId> join_order;  ///< Lacks a player whose `leave` handler is running.
  Timers timers;
  bool is_open = false;      ///< The `open` handler has run.
  bool is_finished = false;  ///< The script has called `room:finish`.

  /// A service whose image has this hash is as good as new, and need not be kept in the database.
  std::string blank_hash;

  // The rest is not saved.

  room::Effects* effects = nullptr;  ///< Where the handlers' requests go.

  /// What the `reload` handler asked for. It runs before its tick begins, so this waits for that.
  std::unique_ptr<room::Effects> reload_effects;

  bool sets_timers_from_open = false;  ///< The running handler's timers get Timer::is_from_open.
  bool has_unchecked_changes = false;  ///< A handler has run since the tables were last checked.

  // The work that the running tick has spent on each of these.
  std::int64_t message_work = 0;  ///< All players' messages.
  std::int64_t inbox_work = 0;    ///< Mail and the other inbox items.
  std::int64_t guard_work = 0;    ///< Backing up and checking players' data.

  DataGuard data_guard = DataGuard::none;
  std::vector<AccessedData> accessed_data;  ///< In the order of their first access.

  /// Each player's data as it was when it last passed a check in this tick.
  boost::container::flat_map<ObjectId, Value> checked_data;

  std::optional<lua::ChangeTracker> state_tracker;  ///< Finds the changes of `room.state`.
  lua::ShortNames short_names;
  std::size_t short_names_sent = 0;  ///< How many of them clients had before the last tick.
  bool has_patches = false;          ///< The trackers hold the last tick's changes.
};

}  // namespace troupe::script
