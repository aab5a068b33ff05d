#include "world/encoding/views.hpp"

#include <algorithm>
#include <utility>

#include "troupe/wire.hpp"
#include "world/encoding/scene.hpp"
#include "world/prefetch.hpp"

namespace troupe::world {
namespace {

std::uint64_t life_of_caster(const PendingCast& cast) {
  return cast.caster.life;
}

}  // namespace

Views::Views(const WorldImpl& world)
    : world_(world), interest_(world.map().bounds(), world.layout().view) {
  for (const auto* list : {&world.players, &world.monsters}) {
    for (const Handle handle : *list) update_home(creature, handle, world.creatures[handle].cell);
  }
  for (const Handle handle : world.flying) {
    update_home(projectile, handle, world.projectiles[handle].cell);
  }
  list_wind_ups();
}

// Inlining the functions that run for each event makes this much faster.
[[gnu::flatten]] void Views::collect_changes() {
  for (const grid::Zone zone : changed_zones_) {
    ZoneChanges& changes = changes_[zone];
    changes.is_changed = false;
    changes.buff_damage.clear();
    changes.events.clear();
    changes.departures.clear();
    changes.arrivals.clear();
    changes.new_values.clear();
  }
  changed_zones_.clear();
  for (const Event& event : world_.events) add_event(event);
  for (const Event& event : world_.events) update_after(event);
  list_wind_ups();
}

// Without this sorted list, sending each creature would search all casts, which is quadratic in a
// crowd.
[[gnu::noinline]] void Views::list_wind_ups() {
  wind_ups_.clear();
  std::ranges::copy_if(world_.casts, std::back_inserter(wind_ups_), [&](const PendingCast& cast) {
    return cast.cell && cast.lands_at > world_.tick;
  });
  std::stable_sort(wind_ups_.begin(), wind_ups_.end(), [](const auto& one, const auto& other) {
    return life_of_caster(one) < life_of_caster(other);
  });
}

Views::ZoneChanges& Views::changes_in(grid::Zone zone) {
  if (zone >= changes_.size() || !changes_[zone].is_changed) start_changes_in(zone);
  return changes_[zone];
}

[[gnu::noinline]] void Views::start_changes_in(grid::Zone zone) {
  if (zone >= changes_.size()) changes_.resize(zone + 1);
  changes_[zone].is_changed = true;
  changed_zones_.push_back(zone);
}

Views::CreatureChanges& Views::changes_of(Handle handle) {
  if (handle >= creature_changes_.size()) creature_changes_.resize(handle + 1);
  return creature_changes_[handle];
}

// A creature that entered in this tick has no home yet, so its events are skipped. It is sent whole
// after the events instead.
void Views::add_event(const Event& event) {
  using Kind = Event::Kind;
  const ObjectKind object_kind =
      event.kind == Kind::fly || event.kind == Kind::vanish ? projectile : creature;
  const grid::Zone home = homes_[object_kind].of(event.who);
  if (home == 0) return;
  if (event.kind == Kind::buff_damage)
    return changes_in(home).buff_damage.push_back(buff_damage_of(event));
  encoder_.append(world_, event, changes_in(home).events);
  if (event.kind == Kind::launch) homes_[projectile].move(event.amount, home);
  if (event.kind == Kind::leave || event.kind == Kind::vanish)
    homes_[object_kind].move(event.who, 0);
}

// Updates the homes after an event, and notes what must be sent besides the event itself.
void Views::update_after(const Event& event) {
  const auto is_here = [&] { return world_.is_in_use(event.who); };
  switch (event.kind) {
    case Event::Kind::enter:
      if (is_here()) update_home(creature, event.who, world_.creatures[event.who].cell);
      return;
    case Event::Kind::step:
    case Event::Kind::respawn:
      if (homes_[creature].of(event.who) == 0) return;
      return update_home(creature, event.who, world_.creatures[event.who].cell);
    case Event::Kind::fly:
      if (world_.projectiles[event.who].advances_left == 0) return;
      return update_home(projectile, event.who, world_.projectiles[event.who].cell);
    case Event::Kind::placed:
      any_placed_at_ = world_.tick;
      if (is_here()) send_whole(creature, event.who, world_.creatures[event.who].cell);
      return;
    case Event::Kind::launch:
      // Clients start a projectile on its owner's cell. That is wrong if the owner was placed
      // elsewhere in this tick, so the projectile is sent whole.
      if (any_placed_at_ == world_.tick && world_.projectiles[event.amount].advances_left > 0) {
        send_whole(projectile, event.amount, world_.projectiles[event.amount].cell);
      }
      return;
    case Event::Kind::values:
      if (is_here()) send_values(event.who);
      return;
    case Event::Kind::level:
    case Event::Kind::figures:
      if (!is_here()) return;
      send_whole(creature, event.who, world_.creatures[event.who].cell);
      [[fallthrough]];
    case Event::Kind::mana:
      changes_of(event.who).own_changed_at = world_.tick;
      any_own_changed_at_ = world_.tick;
      return;
    default:
      return;
  }
}

void Views::update_home(ObjectKind object_kind, Handle handle, grid::Cell cell) {
  const grid::Zone from = homes_[object_kind].of(handle);
  const grid::Zone to = interest_.home_for(cell, from);
  if (to == from) return;
  homes_[object_kind].move(handle, to);
  changes_in(to).arrivals.push_back({object_kind, handle, from});
  if (from == 0) return;
  changes_in(from).departures.push_back({object_kind, handle, to});
  if (object_kind != creature) return;
  prefetch(world_.creatures[handle]);  // It is about to be sent whole.
  changes_of(handle).moved_at = world_.tick;
  changes_of(handle).moved_from = from;
}

[[gnu::noinline]] void Views::send_whole(ObjectKind object_kind, Handle handle, grid::Cell cell) {
  if (object_kind == creature &&
      std::exchange(changes_of(handle).sent_whole_at, world_.tick) == world_.tick) {
    return;
  }
  update_home(object_kind, handle, cell);
  changes_in(homes_[object_kind].of(handle)).arrivals.push_back({object_kind, handle});
}

[[gnu::noinline]] void Views::send_values(Handle handle) {
  if (std::exchange(changes_of(handle).values_changed_at, world_.tick) == world_.tick) return;
  update_home(creature, handle, world_.creatures[handle].cell);
  changes_in(homes_[creature].of(handle)).new_values.push_back(handle);
}

room::Sight Views::sight_of(Handle player) const {
  const CreatureChanges changes =
      player < creature_changes_.size() ? creature_changes_[player] : CreatureChanges{};
  const bool moved = changes.moved_at == world_.tick;
  return {.view = moved ? changes.moved_from : homes_[creature].of(player),
          .has_own_frame = moved || changes.own_changed_at == world_.tick};
}

void Views::start_message() {
  buff_damage_.clear();
  events_.clear();
  new_values_.clear();
  for (std::vector<Handle>& objects : objects_) objects.clear();
}

void Views::add_objects_in(grid::Zone zone) {
  for (const ObjectKind object_kind : {creature, projectile}) {
    const auto members = homes_[object_kind].in(zone);
    objects_[object_kind].insert(objects_[object_kind].end(), members.begin(), members.end());
  }
  for (const Handle handle : homes_[creature].in(zone)) prefetch(world_.creatures[handle]);
}

void Views::add_departure(ObjectKind object_kind, Handle handle) {
  const Event::Kind kind = object_kind == creature ? Event::Kind::leave : Event::Kind::vanish;
  encoder_.append(world_, {.kind = kind, .who = handle}, events_);
}

template <class Message>
void Views::write_objects(Message message) const {
  if (const auto& handles = objects_[creature]; !handles.empty()) {
    room::write_each(message.initCreatures(handles.size()), handles, [&](Handle handle, auto out) {
      const CreatureImpl& shown = world_.creatures[handle];
      write_creature(world_, shown,
                     std::ranges::equal_range(wind_ups_, shown.life, {}, life_of_caster), out);
    });
  }
  if (const auto& handles = objects_[projectile]; !handles.empty()) {
    room::write_each(
        message.initProjectiles(handles.size()), handles,
        [&](Handle handle, auto out) { write_projectile(world_.projectiles[handle], out); });
  }
}

[[gnu::flatten]] bool Views::write_frame(grid::Zone view, wire::world::Frame::Builder frame) {
  start_message();
  interest_.for_each_seen(view, [&](grid::Zone zone) {
    const ZoneChanges& changes = changes_[zone];
    if (!changes.is_changed) return;
    buff_damage_.insert(buff_damage_.end(), changes.buff_damage.begin(), changes.buff_damage.end());
    events_.insert(events_.end(), changes.events.begin(), changes.events.end());
    for (const ZoneMove gone : changes.departures) {
      if (!interest_.sees(view, gone.other)) add_departure(gone.object_kind, gone.handle);
    }
    for (const ZoneMove come : changes.arrivals) {
      if (!interest_.sees(view, come.other)) objects_[come.object_kind].push_back(come.handle);
    }
    for (const Handle handle : changes.new_values) new_values_.push_back(handle);
  });
  write_buff_damage(buff_damage_, frame);
  write_events(events_, frame);
  write_objects(frame);
  if (!new_values_.empty()) write_values(world_, new_values_, frame);
  return frame.hasDrains() || frame.hasEvents() || frame.hasCreatures() || frame.hasProjectiles() ||
         !new_values_.empty();
}

void Views::write_own_frame(Handle player, wire::world::Frame::Builder frame) {
  const grid::Zone from = sight_of(player).view;
  const grid::Zone to = homes_[creature].of(player);
  start_message();
  interest_.for_each_seen(from, [&](grid::Zone zone) {
    if (interest_.sees(to, zone)) return;
    for (const ObjectKind object_kind : {creature, projectile}) {
      for (const Handle handle : homes_[object_kind].in(zone)) add_departure(object_kind, handle);
    }
  });
  interest_.for_each_seen(to, [&](grid::Zone zone) {
    if (!interest_.sees(from, zone)) add_objects_in(zone);
  });
  write_events(events_, frame);
  write_objects(frame);
  if (changes_of(player).own_changed_at == world_.tick) {
    write_own(world_, world_.creatures[player], frame.initOwn());
  }
}

void Views::write_snapshot(Handle player, wire::world::Snapshot::Builder snapshot) {
  start_message();
  if (player == 0) {
    for (grid::Zone zone = 1; zone < changes_.size(); ++zone) add_objects_in(zone);
  } else {
    interest_.for_each_seen(homes_[creature].of(player),
                            [&](grid::Zone zone) { add_objects_in(zone); });
    write_own(world_, world_.creatures[player], snapshot.initOwn());
  }
  write_objects(snapshot);
}

}  // namespace troupe::world
