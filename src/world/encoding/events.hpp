#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "room/encoding.hpp"
#include "schema/world.capnp.h"
#include "world/world.hpp"

namespace troupe::world {

/// A wire::world::Event, which is exactly one word. It is encoded once, and then copied into the
/// frame of each view that sees it.
using EncodedEvent = std::uint64_t;

/// The hp that one creature lost to its buffs in a tick. Frames group these by amount, as `drains`.
struct BuffDamage {
  std::uint32_t amount = 0;
  Handle who = 0;
};

/// Turns the rules' events into wire events, without allocating a message for each.
class EventEncoder {
 public:
  /// Cap'n Proto declares that its destructors may throw. A Simulation's destructor must not.
  ~EventEncoder() noexcept = default;

  /// Appends the wire events for one event of the rules. Those are at most two, and none for an
  /// event that frames do not list.
  void append(const WorldImpl& world, const Event& event, std::vector<EncodedEvent>& events);

 private:
  EncodedEvent finish(Handle who);

  room::StackBuilder<2> scratch_;
  wire::world::Event::Builder builder_ = scratch_.init<wire::world::Event>();
};

BuffDamage buff_damage_of(const Event& event);
void write_events(std::span<const EncodedEvent> events, wire::world::Frame::Builder frame);

/// Sorts `drains`, to group them by amount.
void write_buff_damage(std::vector<BuffDamage>& buff_damage, wire::world::Frame::Builder frame);

}  // namespace troupe::world
