#pragma once

#include <memory>
#include <string_view>

#include "bots/tally.hpp"
#include "bots/workload.hpp"
#include "troupe/client.hpp"
#include "troupe/core.hpp"

namespace troupe::bots {

/// The part of a bot that knows one kind of room. It lasts for one stay.
class Tactics {
 public:
  struct Means {
    Client& client;
    Tally& tally;
    Random& random;
    bool verify;  ///< Keep a whole mirror, for `matches`.
  };

  virtual ~Tactics() = default;

  virtual void see_scene(wire::RoomData::Reader scene) = 0;
  virtual void see_snapshot(wire::RoomData::Reader snapshot) = 0;
  /// Counts the frame's events, and returns how many are the player's own casts or deployments.
  virtual std::uint64_t see_frame(wire::RoomData::Reader frame) = 0;
  /// Whether the frames since the last snapshot were sound and have led to this one.
  virtual bool matches(wire::RoomData::Reader snapshot) = 0;

  virtual bool can(Action::Verb verb) const = 0;
  /// Does the action for the `turn`th time. Returns what `Client::play` did.
  virtual std::uint32_t act(const Action& action, std::uint32_t turn) = 0;
};

std::unique_ptr<Tactics> make_world_tactics(const Tactics::Means& means);
std::unique_ptr<Tactics> make_battle_tactics(const Tactics::Means& means);

/// Null for any other kind. Bots can still chat in it, and send messages.
inline std::unique_ptr<Tactics> make_tactics(std::string_view kind, const Tactics::Means& means) {
  if (kind == "world") return make_world_tactics(means);
  if (kind == "battle") return make_battle_tactics(means);
  return nullptr;
}

}  // namespace troupe::bots
