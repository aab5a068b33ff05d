#pragma once

#include <memory>
#include <string_view>

#include "bots/stats.hpp"
#include "bots/workload.hpp"
#include "troupe/client.hpp"
#include "troupe/core.hpp"

namespace troupe::bots {

/// What the parts of one bot share.
struct BotContext {
  Client& client;
  RunStats& stats;
  Random& random;
  bool verify;  ///< Whether the bot keeps a whole mirror, and compares it with snapshots.
};

/// The part of a bot that knows one kind of room: it reads the room's frames and writes its inputs.
/// It lasts for one visit.
class Controller {
 public:
  virtual ~Controller() = default;

  virtual void on_scene(wire::RoomData::Reader scene) = 0;
  virtual void on_snapshot(wire::RoomData::Reader snapshot) = 0;
  /// Counts the frame's events. Returns how many of them are the player's own casts or deployments.
  virtual std::uint64_t on_frame(wire::RoomData::Reader frame) = 0;
  /// Whether the frames since the last snapshot were valid and have led to this snapshot.
  virtual bool matches(wire::RoomData::Reader snapshot) = 0;

  virtual bool can(Action::Type type) const = 0;
  /// Performs the action. `turn` rises with each call, and selects the skill. Returns the input
  /// sequence number, or 0 if the client could not take the input.
  virtual std::uint32_t act(const Action& action, std::uint32_t turn) = 0;
};

std::unique_ptr<Controller> make_world_controller(const BotContext& context);
std::unique_ptr<Controller> make_battle_controller(const BotContext& context);

/// Returns null for any other kind of room. There, a bot can still chat, send messages and call.
inline std::unique_ptr<Controller> make_controller(std::string_view kind,
                                                   const BotContext& context) {
  if (kind == "world") return make_world_controller(context);
  if (kind == "battle") return make_battle_controller(context);
  return nullptr;
}

}  // namespace troupe::bots
