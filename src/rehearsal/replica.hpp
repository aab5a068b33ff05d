#pragma once

#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>

#include "troupe/simulation.hpp"

namespace troupe::rehearsal {

/// Something that happens to the room in a tick.
struct Action {
  enum class Kind : std::uint8_t { enter, leave, play, send, disconnect, resume, receive };

  Kind kind{};
  ObjectId player{};
  Bytes input;
  room::Message message;
  room::InboxItem item;
};

/// Describes a tick's actions, for the report of a failure.
std::string describe(const std::vector<Action>& actions);

/// One of a rehearsal's copies of the room, all of which must agree.
class Replica {
 public:
  explicit Replica(std::unique_ptr<room::Simulation> first) : room(std::move(first)) {}

  void step(Tick tick, const std::vector<Action>& actions);

  /// Call this in place of step(), for an idle tick that a node would skip.
  void skip();

  /// Has the room write all that a node would send after a tick, and discards it.
  void write_frames() const;

  Bytes saved() const;

  /// Describes how it differs from `other`. The result is empty if they agree.
  std::string difference_from(const Replica& other) const;

  std::unique_ptr<room::Simulation> room;
  std::set<ObjectId> seated;
  std::set<ObjectId> disconnected;
  room::Effects effects;

 private:
  void apply(Tick tick, const Action& action);
  void enter(ObjectId player);
  void leave(ObjectId player);
  void store_data();

  std::map<ObjectId, Bytes> avatars_;
  std::map<ObjectId, Value> data_;
  std::set<ObjectId> entered_;  ///< The players who entered in the last tick.
  nlohmann::ordered_json events_ = nlohmann::ordered_json::array();
  bool is_locked_ = false;
};

}  // namespace troupe::rehearsal
