#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "room/encoding.hpp"
#include "schema/world.capnp.h"
#include "world/world.hpp"

namespace troupe::world {

/// The one word of a wire::world::Event. It is encoded once and copied into each view's frame.
using Record = std::uint64_t;

struct Drain {
  std::uint32_t amount = 0;
  Handle who = 0;
};

class Recorder {
 public:
  /// Cap'n Proto's destructors are declared to throw, which an owner's may not.
  ~Recorder() noexcept = default;

  /// Appends the event's records: none for an event that frames do not list, and at most two.
  void record(const World& world, const Event& event, std::vector<Record>& records);

 private:
  Record finish(Handle who);

  room::StackBuilder<2> scratch_;
  wire::world::Event::Builder builder_ = scratch_.init<wire::world::Event>();
};

Drain drain_of(const Event& event);
void write_records(std::span<const Record> records, wire::world::Frame::Builder frame);

/// Sorts `drains`, to group them by amount.
void write_drains(std::vector<Drain>& drains, wire::world::Frame::Builder frame);

}  // namespace troupe::world
