#pragma once

#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>

#include "troupe/simulation.hpp"

namespace troupe::rehearsal {

/// One input of a tick.
struct Cue {
  enum class Kind : std::uint8_t { enter, leave, play, send, disconnect, resume, receive };

  Kind kind{};
  ObjectId player{};
  Bytes input;
  room::Message message;
  room::InboxItem item;
};

/// The cues in words, for a report.
std::string describe(const std::vector<Cue>& cues);

/// One of the rooms that must agree.
class Take {
 public:
  explicit Take(std::unique_ptr<room::Simulation> first) : room(std::move(first)) {}

  void step(Tick tick, const std::vector<Cue>& cues);

  /// In place of step(), for a tick that a node would leave out.
  void skip();

  /// Asks for all that a node would send after a tick.
  void show() const;

  Bytes saved() const;

  /// Empty if it agrees with `other`.
  std::string difference_from(const Take& other) const;

  std::unique_ptr<room::Simulation> room;
  std::set<ObjectId> seated;
  std::set<ObjectId> disconnected;
  room::Effects effects;

 private:
  void apply(Tick tick, const Cue& cue);
  void enter(ObjectId player);
  void leave(ObjectId player);
  void keep_data();

  std::map<ObjectId, Bytes> avatars_;
  std::map<ObjectId, Value> data_;
  std::set<ObjectId> entered_;  ///< In the last tick.
  nlohmann::ordered_json events_ = nlohmann::ordered_json::array();
  bool is_locked_ = false;
};

}  // namespace troupe::rehearsal
