#pragma once

// The interface that the rules of a kind of room implement.

#include <capnp/any.h>

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "schema/avatar.capnp.h"
#include "schema/protocol.capnp.h"
#include "troupe/content.hpp"
#include "troupe/core.hpp"
#include "troupe/effects.hpp"

namespace troupe::room {

/// A player who is about to enter a room. Its string views and readers are valid only during the
/// call that gets it.
struct Entrant {
  ObjectId player{};
  std::string_view name;          ///< The account's name, which is unique.
  wire::Loadout::Reader loadout;  ///< What the game's backend lets the player use.

  /// What Simulation::leave() last wrote for this account, in any room.
  std::optional<wire::Avatar::Reader> avatar;
  std::int64_t away_ms = 0;  ///< The time since that avatar was written.

  bool by_portal = false;             ///< Another room's rules sent the player, not its client.
  std::optional<grid::Cell> arrival;  ///< The cell that the portal leads to, if it names one.

  /// The avatar comes from another instance of this room, so its position means nothing here.
  bool is_new_instance = false;

  /// The player may enter even if the room is locked. Either it was in this room and could not
  /// reach its destination, or the room was opened for its party.
  bool is_return = false;

  Value data;  ///< The game's own data, as the last SaveData of any room left it.
  Amounts balances;

  /// What to show in place of `name`, or empty. Several players may have the same one.
  std::string_view display_name;
};

/// Says which of the last tick's frames a player gets.
struct Sight {
  /// Players with the same view share one frame, which is encoded once. Number the views from 0.
  std::uint32_t view = 0;

  bool has_own_frame = false;  ///< A frame for this player alone follows the view's frame.
};

/// The rules and the state of one room.
///
/// The same calls must give the same state on any node, so it must use no clock, thread, socket or
/// global variable. An exception ends this room and no other.
class Simulation {
 public:
  virtual ~Simulation() = default;

  // A tick is a call of begin_tick(), then one call for each input in the order of arrival, and
  // then a call of end_tick(). All of them get the same Effects.

  virtual void begin_tick(Tick tick, Effects& effects) = 0;
  virtual void end_tick(Effects& effects) = 0;

  // Players entering and leaving.

  /// Returns false to turn the player away, as when there is no place to stand. A player who joined
  /// by name is then taken to another room of that name.
  virtual bool enter(const Entrant& entrant) = 0;

  /// Called after enter() has returned false. If this gives a reason, the player is told it and
  /// goes back to its last room, and no other room of this name is tried.
  virtual std::string entry_refusal() const { return {}; }

  /// Return false to hold a player back, as during a fight. A leave, a join elsewhere or a lost
  /// connection then takes effect only when this returns true, or after ten seconds.
  virtual bool may_leave(ObjectId /*player*/) const { return true; }

  /// Called right before leave(). The reason is one of troupe/reason.hpp, or that of a Kick.
  virtual void before_leave(ObjectId /*player*/, std::string_view /*reason*/) {}

  /// Removes the player. Return true to store `avatar` for its next room, or false to keep the
  /// avatar that the account already has.
  virtual bool leave(ObjectId player, wire::Avatar::Builder avatar) = 0;

  /// The player's connection is lost or is back, while its seat is kept. A move or a takeover of
  /// the room does not count as a loss, unless the player is still away five seconds later.
  virtual void set_connected(ObjectId /*player*/, bool /*is_connected*/) {}

  /// These give what the database now has for the player. It may be what the room knows already.
  virtual void set_balances(ObjectId /*player*/, const Amounts& /*balances*/) {}
  virtual void set_loadout(ObjectId /*player*/, wire::Loadout::Reader /*loadout*/) {}

  // Inputs.

  /// Handles one of a player's inputs. A client chose its bytes, so read all of it before changing
  /// anything. A kj::Exception from that reading disconnects the player, and so does a Refusal with
  /// reason::malformed.
  virtual void play(ObjectId player, InputNumber number, capnp::AnyPointer::Reader input,
                    Effects& effects) = 0;

  /// Called in place of play() for inputs that a failure delayed or undid, which then arrive all at
  /// once. A kind that refuses inputs for coming too fast can queue these. A player can cause this
  /// call by reconnecting, so it must give no advantage.
  virtual void play_late(ObjectId player, InputNumber number, capnp::AnyPointer::Reader input,
                         Effects& effects) {
    play(player, number, input, effects);
  }

  /// A hint, in a crowded room, that the next inputs are from these players. It may load their
  /// state into the processor's cache, and must do nothing else. Some may not be in the room.
  virtual void prefetch(std::span<const ObjectId> /*players*/) const {}

  /// Handles a player's named message. Its value is well formed, but a client chose it. Return
  /// false if the kind has no message of that name.
  virtual bool handle_message(ObjectId /*player*/, InputNumber /*number*/,
                              const Message& /*message*/, Effects& /*effects*/) {
    return false;
  }

  /// Handles mail, a call or the result of a request. Return false if the kind has no use for the
  /// item. A call is then refused, and mail goes back to its sender.
  virtual bool handle_inbox(const InboxItem& /*item*/, Effects& /*effects*/) { return false; }

  // Reloading.

  /// Offers new content, before begin_tick(). Return false to stay on the old content. After true,
  /// every player gets a new scene and a snapshot in place of this tick's frames.
  ///
  /// `blueprint` is part of `content`. Even if it has another tick length, the room keeps its own.
  virtual bool switch_content(const content::SharedBundle& content,
                              const content::Blueprint& blueprint) = 0;

  /// Called after switch_content() has returned false. Gives the reason, for the operator.
  virtual std::string content_refusal() const { return {}; }

  // All further functions are called between ticks, and must change nothing that save() writes.

  /// Writes all that Kind::restore needs. Equal states must give equal bytes.
  virtual void save(capnp::AnyPointer::Builder state) const = 0;

  /// Writes what does not change from tick to tick, such as the map, names and stats.
  virtual void write_scene(capnp::AnyPointer::Builder scene) const = 0;

  /// Return true if only a reload changes the scene. A large scene is then written once, and not
  /// again for each player who joins.
  virtual bool has_fixed_scene() const { return false; }

  /// Writes all that the player sees now. Later frames are changes to this. For ObjectId::none, it
  /// writes the whole room.
  virtual void write_snapshot(ObjectId player, capnp::AnyPointer::Builder snapshot) = 0;

  /// These three give the last tick's changes. They are not called for a player who entered in that
  /// tick, and perhaps not at all, as in a replay. write_frame() returns false if nothing has
  /// changed in the view.
  virtual Sight sight_of(ObjectId player) const = 0;
  virtual bool write_frame(std::uint32_t view, capnp::AnyPointer::Builder frame) = 0;
  virtual void write_own_frame(ObjectId player, capnp::AnyPointer::Builder frame) = 0;

  /// Appends the last tick's events to a JSON list, for `troupe simulate` and `troupe replay`.
  virtual void report_events(nlohmann::ordered_json& events) const = 0;

  /// The next tick that has work even without inputs, or `never`. Earlier ticks without inputs may
  /// be skipped, so running one must change nothing that save() writes. By default, every tick has
  /// work.
  virtual Tick next_due() const { return 0; }

  /// Called when the room has been idle for a second. It may free whatever it can make again.
  virtual void release_memory() {}

  /// The game's own state, for operators to look at. It is nil if there is none.
  virtual Value inspect() { return {}; }

  /// Return true if a new room would do as well as this one. When such a service goes to sleep, it
  /// leaves nothing in the database.
  virtual bool is_blank() { return false; }
};

}  // namespace troupe::room
