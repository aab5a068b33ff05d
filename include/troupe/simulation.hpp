#pragma once

#include <capnp/any.h>

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/avatar.capnp.h"
#include "schema/protocol.capnp.h"
#include "troupe/content.hpp"
#include "troupe/core.hpp"
#include "troupe/effects.hpp"

namespace troupe::room {

/// What the game's backend lets a player use. Where it says nothing, the content decides.
struct Loadout {
  using Ids = std::optional<std::vector<std::uint32_t>>;

  Ids skills;     ///< In place of those of the player's level.
  Ids operators;  ///< Of those that a battle offers, only these.

  friend bool operator==(const Loadout&, const Loadout&) = default;
};

void write_loadout(const Loadout& loadout, wire::Loadout::Builder out);
Loadout read_loadout(wire::Loadout::Reader in);

/// A player who is about to enter.
struct Entrant {
  ObjectId player{};
  std::string_view name;
  std::int64_t exp = 0;
  Loadout loadout;
  std::optional<wire::Avatar::Reader> avatar;  ///< What it carried out of its last room.
  std::int64_t away_ms = 0;                    ///< Since it left that room.
  bool by_portal = false;
  std::optional<grid::Cell> arrival;  ///< Where that portal leads, if it says.

  /// The avatar was left in another instance, so its position means nothing in this one.
  bool is_new_instance = false;

  /// A lock does not keep it out: it was in this room and its way out failed, or the room was
  /// opened for its party.
  bool is_return = false;

  Value data;  ///< The game's own, as the last SaveData of any room left it.
  Amounts balances;

  /// What to show in place of `name`, or empty. Several players may have the same one.
  std::string_view display_name;
};

/// What one player is shown of the last tick.
struct Sight {
  std::uint32_t view = 0;      ///< A small number. Players with the same view share its frame.
  bool has_own_frame = false;  ///< A frame for this player alone follows the view's.
};

/// The rules and state of one room. The same calls must give the same state on any node, so it
/// has no clock, thread, socket or global. An exception ends this room and no other.
class Simulation {
 public:
  virtual ~Simulation() = default;

  /// A tick is begin_tick, then its inputs in the order of arrival, then end_tick.
  virtual void begin_tick(Tick tick, Effects& effects) = 0;
  virtual void end_tick(Effects& effects) = 0;

  /// Returns false to turn the player away, as when there is no place to stand. A player who joined
  /// by name is then taken to another room of that name.
  virtual bool enter(const Entrant& entrant) = 0;

  /// Asked after enter() returned false. A reason is the game's own refusal: the player is told it,
  /// goes back to its last room, and is taken to no other of this name.
  virtual std::string entry_refusal() const { return {}; }

  /// Comes right before leave(), with a name of core/reason.hpp or a kick's own.
  virtual void before_leave(ObjectId /*player*/, std::string_view /*reason*/) {}

  /// Returns false if the player's stored avatar is to stay as it was.
  virtual bool leave(ObjectId player, wire::Avatar::Builder avatar) = 0;

  /// False while the player is in combat. A leave, a join elsewhere or a lost connection then takes
  /// effect only once this is true again, or after ten seconds. Until then the avatar stays.
  virtual bool may_leave(ObjectId /*player*/) const { return true; }

  /// `input` is a stranger's: read all of it before changing anything. A kj::Exception from that
  /// reading, or the refusal reason::malformed, disconnects the player.
  virtual void play(ObjectId player, InputNumber number, capnp::AnyPointer::Reader input,
                    Effects& effects) = 0;

  /// Takes the place of play() for inputs that a failure held up or undid, which then arrive
  /// together. A kind that refuses inputs for coming too fast can queue these. A player can cause
  /// it by reconnecting, so it must give no advantage.
  virtual void play_late(ObjectId player, InputNumber number, capnp::AnyPointer::Reader input,
                         Effects& effects) {
    play(player, number, input, effects);
  }

  /// In a crowded room, a hint that inputs of these players come next. It may bring their state
  /// into the processor's cache, and must do nothing else. Some of them may not be in the room.
  virtual void prefetch(std::span<const ObjectId> /*players*/) const {}

  /// A player's message, whose value has passed value::check_untrusted(). Returns false if the kind
  /// has no message of that name.
  virtual bool handle_message(ObjectId /*player*/, InputNumber /*number*/,
                              const Message& /*message*/, Effects& /*effects*/) {
    return false;
  }

  /// Returns false if the kind has no use for it. A call is then refused, and mail goes back to its
  /// sender as undelivered.
  virtual bool handle_inbox(const InboxItem& /*item*/, Effects& /*effects*/) { return false; }

  /// The player's connection is lost or is back, while its seat is kept. A move or a takeover of
  /// the room does not count, unless the player stays away for seconds after it.
  virtual void set_connected(ObjectId /*player*/, bool /*is_connected*/) {}

  /// What the store now has for the player. Each may repeat what the room knows.
  virtual void set_experience(ObjectId /*player*/, std::int64_t /*exp*/) {}
  virtual void set_loadout(ObjectId /*player*/, const Loadout& /*loadout*/) {}
  virtual void set_balances(ObjectId /*player*/, const Amounts& /*balances*/) {}

  /// Called before begin_tick. `blueprint` lives in `content` and may have another tick length;
  /// the room keeps its own. Returns false to stay on the old content. After true, every player
  /// gets a new scene and snapshot in place of this tick's frames.
  virtual bool switch_content(const content::SharedBundle& content,
                              const content::Blueprint& blueprint) = 0;

  /// Asked after switch_content() returned false: why, for the operator.
  virtual std::string content_refusal() const { return {}; }

  // The rest is called between ticks, and changes nothing that save() writes.

  /// The next tick that has work even without inputs, or `never`. Earlier ticks without inputs may
  /// be left out, so running one must change nothing that save() writes. By default, every tick
  /// has.
  virtual Tick next_due() const { return 0; }

  /// The room has had no work for a while. It may free what it can make again.
  virtual void release_memory() {}

  /// The game's own state, for operators. Nil if there is none.
  virtual Value inspect() { return {}; }

  /// True if a new room would do as well as this one. Such a service leaves nothing in the store.
  virtual bool is_blank() { return false; }

  /// Equal states must give equal bytes.
  virtual void save(capnp::AnyPointer::Builder state) const = 0;

  /// What does not change from tick to tick: the map, names and figures.
  virtual void write_scene(capnp::AnyPointer::Builder scene) const = 0;
  /// Whether only a reload changes the scene. A large one is then written once, not for each join.
  virtual bool has_fixed_scene() const { return false; }

  /// All that the player sees now. Later frames apply to it. For ObjectId::none, the whole room.
  virtual void write_snapshot(ObjectId player, capnp::AnyPointer::Builder snapshot) = 0;

  /// The last tick's changes. A player who entered in it gets a snapshot instead. Frames may go
  /// unasked for, as in a replay. write_frame returns false if the view has nothing to say.
  virtual Sight sight_of(ObjectId player) const = 0;
  virtual bool write_frame(std::uint32_t view, capnp::AnyPointer::Builder frame) = 0;
  virtual void write_own_frame(ObjectId player, capnp::AnyPointer::Builder frame) = 0;

  /// Appends the last tick's events to a JSON list, as `troupe simulate` and `replay` print them.
  virtual void report_events(nlohmann::ordered_json& events) const = 0;
};

}  // namespace troupe::room
