#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>
#include <vector>

#include "lua/change_tracker.hpp"
#include "script/timers.hpp"
#include "troupe/kind.hpp"

namespace troupe::script {

inline constexpr std::string_view script_kind_name = "script";
inline constexpr std::string_view service_kind_name = "service";

/// The tick of a service, and of a scripted room that has no `tick` handler.
inline constexpr TickLength shortest_tick{10};

/// The most that each of a room's tables may take when it is saved.
namespace limit {
inline constexpr std::size_t state_bytes = 1 << 20;  ///< Of a room with players.
inline constexpr std::size_t view_bytes = 256 << 10;
inline constexpr std::size_t hidden_bytes = 4 << 20;  ///< Of `secret`, and of a service's `state`.
inline constexpr std::size_t image_bytes = 32 << 20;  ///< Of all together.
}  // namespace limit

struct Player {
  std::string name;
  std::string display_name;  ///< Empty if it has none.
  Amounts balances;
  std::string data_hash;  ///< Of the data that the store has.
  bool is_connected = true;

  bool may_have_changed_data = false;      ///< Only within a tick.
  bool is_data_guarded = false;            ///< It is in Room::reached_data.
  std::int64_t message_work = 0;           ///< What its messages have cost in this tick.
  std::optional<lua::ChangeTracker> view;  ///< None until it is needed.
};

/// How the running handler's changes to players' data are checked when it returns.
enum class DataGuard : std::uint8_t {
  none,  ///< No handler is running.
  undo,  ///< Data that cannot be saved is put back as it was.

  /// A hook can run hundreds of times in a tick, which is too often to copy data for. Its data is
  /// checked only if it has made a request.
  requests,
};

struct ReachedData {
  ObjectId player = ObjectId::none;
  std::optional<Value> before;  ///< With DataGuard::undo.
};

/// All of a scripted room but its Lua tables.
struct RoomContext {
  explicit RoomContext(const room::Origin& from) : origin(from), random(from.random()) {
    // Half the generator's range away from the numbers that a world draws with the same key.
    random.state += std::uint64_t{1} << 63;
  }

  bool is_service() const { return origin.blueprint->kind == service_kind_name; }

  /// The part of a service's address after the slash, or nothing.
  std::string_view key() const {
    const std::size_t slash = origin.address.find('/');
    return slash == std::string::npos ? "" : std::string_view(origin.address).substr(slash + 1);
  }

  /// It opens in tick 1.
  std::int64_t time_ms() const { return origin.tick_length().ms_at(tick - 1); }

  /// A tick has at most a few lines, so that a loop that prints costs no memory. Prints leave space
  /// for errors.
  void log(std::string text, bool is_error) const {
    const std::size_t most_lines = is_error ? 200 : 100;
    if (effects->log.size() < most_lines) effects->log.push_back({std::move(text), is_error});
  }

  room::Origin origin;
  Tick tick = 0;
  Random random;
  boost::container::flat_map<ObjectId, Player> players;
  std::vector<ObjectId> join_order;  ///< Without a player whose `leave` is running.
  Timers timers;
  bool is_open = false;
  bool is_finished = false;
  std::string blank_hash;  ///< Of the image of a service that need not be stored.

  // None of these is saved.
  std::unique_ptr<room::Effects> held;  ///< What `reload` asked for, until the tick begins.
  room::Effects* effects = nullptr;     ///< Where handlers' requests go.
  bool is_running_for_open = false;
  bool has_run = false;           ///< A handler has, since the tables were last checked.
  std::int64_t message_work = 0;  ///< What all players' messages have cost in this tick.

  DataGuard data_guard = DataGuard::none;
  std::vector<ReachedData> reached_data;  ///< By the running handler.
  std::int64_t guard_work = 0;            ///< What its checks have cost in this tick.

  /// Players' data as it was when it last passed a check in this tick.
  boost::container::flat_map<ObjectId, Value> checked_data;

  std::optional<lua::ChangeTracker> state;
  lua::ShortNames names;
  std::size_t names_sent = 0;  ///< Before the last tick.
  bool has_patches = false;
};

}  // namespace troupe::script
