#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "troupe/kind.hpp"
#include "troupe/reason.hpp"

namespace troupe::extension {

/// What a game adds to one built-in room, whose rules keep their state in a `State`. It is as
/// deterministic as they are. Each of its messages travels in the field `extension` of the room's.
template <class State>
class Extension {
 public:
  virtual ~Extension() = default;

  /// Before the tick's inputs, and after the room's own rules have acted on them.
  virtual void begin_tick(State& /*room*/) {}
  virtual void end_tick(State& /*room*/) {}

  /// The player is in the room during both.
  virtual void on_enter(State& /*room*/, ObjectId /*player*/) {}
  virtual void on_leave(State& /*room*/, ObjectId /*player*/) {}

  /// A player is about to enter, with its data and balances. Either on_enter or cancel_enter
  /// follows.
  virtual void before_enter(const State& /*room*/, const room::Entrant& /*entrant*/) {}
  virtual void cancel_enter(ObjectId /*player*/) {}

  /// Asked before on_enter, with the player in the room. A reason turns it away, and it is told
  /// why.
  virtual std::string entry_refusal(State& /*room*/, ObjectId /*player*/) { return {}; }

  /// These five have the contracts of room::Simulation's. Answers go to `effects`.
  virtual void before_leave(State& /*room*/, ObjectId /*player*/, std::string_view /*reason*/) {}
  virtual bool handle_message(State& /*room*/, ObjectId /*player*/, room::InputNumber /*number*/,
                              const room::Message& /*message*/) {
    return false;
  }
  virtual bool handle_inbox(State& /*room*/, const room::InboxItem& /*item*/) { return false; }
  virtual void set_connected(State& /*room*/, ObjectId /*player*/, bool /*is_connected*/) {}
  virtual void set_balances(State& /*room*/, ObjectId /*player*/, const Amounts& /*balances*/) {}

  /// The game's own state, for operators. Nil if there is none.
  virtual Value inspect(const State& /*room*/) { return {}; }

  /// A reason keeps the room on its old content, and the operator is told.
  virtual std::string content_refusal(const State& /*room*/,
                                      const content::Bundle& /*next*/) const {
    return {};
  }

  /// The room has switched to new content. Every player is about to get a snapshot.
  virtual void on_reload(const State& /*room*/) {}

  /// Gives the reason for a refusal, as a string literal, or null. `input` is a stranger's: read
  /// all of it before changing anything.
  virtual const char* play(State& /*room*/, ObjectId /*player*/,
                           capnp::AnyPointer::Reader /*input*/) {
    return reason::malformed;
  }

  /// `state` is null if the room was saved before it had this extension.
  virtual void restore(const State& /*room*/, capnp::AnyPointer::Reader /*state*/) {}
  virtual void save(capnp::AnyPointer::Builder /*state*/) const {}

  virtual void write_scene(const State& /*room*/, capnp::AnyPointer::Builder /*scene*/) const {}
  virtual void write_snapshot(const State& /*room*/, ObjectId /*player*/,
                              capnp::AnyPointer::Builder /*snapshot*/) const {}

  /// The last tick's events for one player alone, or for ObjectId::none, those for every player.
  virtual bool has_news_for(ObjectId /*player*/) const { return false; }
  virtual void write_frame(ObjectId /*player*/, capnp::AnyPointer::Builder /*frame*/) const {}

  /// Appends the last tick's events to a JSON list, for `troupe simulate` and `replay`.
  virtual void report_events(const State& /*room*/, nlohmann::ordered_json& /*events*/) const {}

  /// Rewards, passages and a settlement put here take effect at the end of the tick. Setting
  /// `locked` to true keeps out even the tick's later entrants. Requests made in on_leave still
  /// count for the player who leaves.
  room::Effects effects;
};

/// How a kind's rooms get their extensions.
template <class Made>
struct Plan {
  /// Gives null for a room that is to have none. The answer must not change while it is open.
  std::function<std::unique_ptr<Made>(const content::Blueprint&)> make;

  /// Raise them as those of a room::Kind. They are added to the built-in kind's.
  int rules_version = 1;
  int state_version = 1;

  std::unique_ptr<Made> make_for(const content::Blueprint& blueprint) const {
    return make ? make(blueprint) : nullptr;
  }

  room::Kind versioned(room::Kind kind) const {
    if (!make) return kind;
    kind.rules_version += rules_version;
    kind.state_version += state_version;
    return kind;
  }
};

}  // namespace troupe::extension
