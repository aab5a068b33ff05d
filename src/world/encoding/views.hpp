#pragma once

#include <array>
#include <vector>

#include "troupe/grid.hpp"
#include "troupe/simulation.hpp"
#include "world/encoding/events.hpp"

namespace troupe::world {

/// Works out what each player sees of a world, and writes its frames and snapshots. The rules never
/// read this, so it is not saved.
///
/// The map is divided into zones (see grid::Interest), and each object has one zone as its home. A
/// view is the 3 x 3 zones around one zone, and all players at home there share the view's frame.
///
/// A tick's events are listed under the homes that the objects had when the tick began. The homes
/// are updated after that. So a view's frame has the events of its zones, and then the objects that
/// entered or left it. A player whose own home changed gets the frame of its old view, and then a
/// frame of its own with the difference to its new view.
class Views {
 public:
  /// The world must outlive this object, and keep its map.
  explicit Views(const WorldImpl& world);

  /// Sorts the events of the tick that just ended into zones. Call it before writing any frame.
  void collect_changes();

  /// Whether the whole map is one zone, and every player gets that zone's frame and nothing else in
  /// this tick.
  bool is_same_for_all() const {
    return world_.layout().view == 0 && !changes_.empty() && any_own_changed_at_ != world_.tick;
  }

  room::Sight sight_of(Handle player) const;
  bool write_frame(grid::Zone view, wire::world::Frame::Builder frame);
  void write_own_frame(Handle player, wire::world::Frame::Builder frame);

  /// With the handle 0, it writes the whole world.
  void write_snapshot(Handle player, wire::world::Snapshot::Builder snapshot);

 private:
  /// Creatures and projectiles are tracked in the same way, but their handles are separate.
  enum ObjectKind : std::uint8_t { creature, projectile };

  /// An object that entered or left a zone.
  struct ZoneMove {
    ObjectKind object_kind{};
    Handle handle = 0;
    grid::Zone other = 0;  ///< The zone that it came from or went to, or 0 for none.
  };

  /// What happened in one zone in the last tick.
  struct ZoneChanges {
    bool is_changed = false;
    std::vector<BuffDamage> buff_damage;
    std::vector<EncodedEvent> events;
    std::vector<ZoneMove> departures;
    std::vector<ZoneMove> arrivals;
    std::vector<Handle> new_values;
  };

  /// The last tick in which each of these things happened to a creature.
  struct CreatureChanges {
    Tick moved_at = -1;        ///< Its home changed.
    Tick own_changed_at = -1;  ///< What only the player itself is told changed.
    Tick values_changed_at = -1;
    Tick sent_whole_at = -1;
    grid::Zone moved_from = 0;  ///< Its home before `moved_at`.
  };

  void list_wind_ups();
  ZoneChanges& changes_in(grid::Zone zone);
  void start_changes_in(grid::Zone zone);
  CreatureChanges& changes_of(Handle handle);
  void add_event(const Event& event);
  void update_after(const Event& event);
  void update_home(ObjectKind object_kind, Handle handle, grid::Cell cell);
  void send_whole(ObjectKind object_kind, Handle handle, grid::Cell cell);
  void send_values(Handle handle);

  void start_message();
  void add_objects_in(grid::Zone zone);
  void add_departure(ObjectKind object_kind, Handle handle);
  template <class Message>
  void write_objects(Message message) const;

  const WorldImpl& world_;
  grid::Interest interest_;
  std::array<grid::Homes, 2> homes_;
  std::vector<ZoneChanges> changes_;
  std::vector<grid::Zone> changed_zones_;
  std::vector<CreatureChanges> creature_changes_;
  std::vector<PendingCast> wind_ups_;  ///< The casts that will land on a cell, sorted by caster.
  Tick any_own_changed_at_ = -1;
  Tick any_placed_at_ = -1;
  EventEncoder encoder_;

  // The parts of the message that is being written.
  std::vector<BuffDamage> buff_damage_;
  std::vector<EncodedEvent> events_;
  std::array<std::vector<Handle>, 2> objects_;
  std::vector<Handle> new_values_;
};

}  // namespace troupe::world
