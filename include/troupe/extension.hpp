#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "troupe/kind.hpp"
#include "troupe/reason.hpp"

namespace troupe::extension {

/// The hooks that world::Extension and battle::Extension share. `Room` is the World or the Battle.
///
/// Each room has an extension object of its own, which must be as deterministic as the room's
/// rules. The extension's inputs, scenes, snapshots and frames travel in the field `extension` of
/// the room's own messages.
template <class Room>
class Extension {
 public:
  using RoomType = Room;

  virtual ~Extension() = default;

  /// The first runs before the tick's inputs. The second runs after the room's own rules.
  virtual void begin_tick(Room& /*room*/) {}
  virtual void end_tick(Room& /*room*/) {}

  /// A player is about to enter, with its data and balances. Either on_enter() or cancel_enter()
  /// follows.
  virtual void before_enter(const Room& /*room*/, const room::Entrant& /*entrant*/) {}
  virtual void cancel_enter(ObjectId /*player*/) {}

  /// Runs before on_enter(), with the player already in the room. Return a reason to turn the
  /// player away. The player is told that reason.
  virtual std::string entry_refusal(Room& /*room*/, ObjectId /*player*/) { return {}; }

  /// The player is in the room during both.
  virtual void on_enter(Room& /*room*/, ObjectId /*player*/) {}
  virtual void on_leave(Room& /*room*/, ObjectId /*player*/) {}

  /// Handles one of the extension's own inputs. Returns the reason for a refusal, as a string
  /// literal, or null. A client can send any bytes, so read all of `input` before changing
  /// anything.
  virtual const char* play(Room& /*room*/, ObjectId /*player*/,
                           capnp::AnyPointer::Reader /*input*/) {
    return reason::malformed;
  }

  /// These five work like the functions of room::Simulation with the same names. Put any answers
  /// into `effects`.
  virtual void before_leave(Room& /*room*/, ObjectId /*player*/, std::string_view /*reason*/) {}
  virtual bool handle_message(Room& /*room*/, ObjectId /*player*/, room::InputNumber /*number*/,
                              const room::Message& /*message*/) {
    return false;
  }
  virtual bool handle_inbox(Room& /*room*/, const room::InboxItem& /*item*/) { return false; }
  virtual void set_connected(Room& /*room*/, ObjectId /*player*/, bool /*is_connected*/) {}
  virtual void set_balances(Room& /*room*/, ObjectId /*player*/, const Amounts& /*balances*/) {}

  /// Returns the extension's state for the admin API to show, or nil.
  virtual Value inspect(const Room& /*room*/) { return {}; }

  /// Return a reason to keep the room on its old content. The operator is told that reason.
  virtual std::string content_refusal(const Room& /*room*/, const content::Bundle& /*next*/) const {
    return {};
  }

  /// The room has switched to new content. Every player is about to get a snapshot.
  virtual void on_reload(const Room& /*room*/) {}

  /// These write and read the extension's part of a checkpoint. restore() gets a null pointer if
  /// the room was saved before it had this extension.
  virtual void save(capnp::AnyPointer::Builder /*state*/) const {}
  virtual void restore(const Room& /*room*/, capnp::AnyPointer::Reader /*state*/) {}

  /// These write the extension's part of a scene and of a snapshot.
  virtual void write_scene(const Room& /*room*/, capnp::AnyPointer::Builder /*scene*/) const {}
  virtual void write_snapshot(const Room& /*room*/, ObjectId /*player*/,
                              capnp::AnyPointer::Builder /*snapshot*/) const {}

  /// Whether the last tick has events for this player alone, or with ObjectId::none, events for
  /// every player. If so, write_frame() is called to write them.
  virtual bool has_news_for(ObjectId /*player*/) const { return false; }
  virtual void write_frame(ObjectId /*player*/, capnp::AnyPointer::Builder /*frame*/) const {}

  /// Appends the last tick's events to a JSON list, for `troupe simulate` and `troupe replay`.
  virtual void report_events(const Room& /*room*/, nlohmann::ordered_json& /*events*/) const {}

  /// What the extension asks of the node. Rewards, portals and a settlement take effect at the end
  /// of the tick. Setting `locked` also keeps out players who would enter later in the same tick.
  /// Requests that on_leave() makes still count for the player who leaves.
  room::Effects effects;
};

/// Makes the extension of each room of a kind.
template <class Made>
struct Factory {
  /// Returns null for a room that is to have no extension. While a room is open, the answer for its
  /// blueprint must not change.
  std::function<std::unique_ptr<Made>(const content::Blueprint&)> make;

  /// Raise these when you would raise those of a room::Kind. They are added to the built-in kind's.
  int rules_version = 1;
  int state_version = 1;
};

}  // namespace troupe::extension
