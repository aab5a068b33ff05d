#pragma once

#include <string>
#include <vector>

#include "room/frame_encoder.hpp"
#include "room/machine.hpp"
#include "schema/world.capnp.h"
#include "troupe/core.hpp"

namespace troupe::bench {

/// A copy of the sample content, for a case to change.
content::Bundle sample_content();

/// The scripted rooms of bench/content.
content::Bundle scripted_content();

/// One room and its simulated players. The room runs as on a node, but without actors, sockets or a
/// database.
class Arena {
 public:
  enum class Behaviour : std::uint8_t {
    stand,
    play,   ///< As in the `rooms` workload.
    shoot,  ///< An arrow a second.
    send,   ///< As `play`, but as messages to a script.
  };

  Arena(content::Bundle content, const std::string& blueprint, int players, Behaviour behaviour);

  /// Makes the players' inputs for the next tick.
  void choose_inputs();
  void run_rules();
  /// Encodes the last tick's messages for every player, and returns their total size.
  std::size_t encode();

  room::Machine& machine() { return machine_; }
  int players() const { return static_cast<int>(recipients_.size()); }

  static ObjectId id_of(int player) { return make_id(ObjectType::player, player + 1); }

 private:
  template <class Body = wire::world::Input>
  void add_input(int player, auto write);
  void add_message(int player, const char* name, std::uint8_t number);
  std::uint32_t nearest_to(int player);

  room::Kind kind_;
  room::Machine machine_;
  Behaviour behaviour_;
  Random random_;
  room::InputNumber last_number_ = 0;
  std::vector<room::Input> inputs_;
  const room::TickOutcome* outcome_ = nullptr;
  std::vector<room::PendingOutput> recipients_;
  room::Frames frames_;
};

}  // namespace troupe::bench
