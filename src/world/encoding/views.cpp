#include "world/encoding/views.hpp"

#include <algorithm>
#include <utility>

#include "troupe/wire.hpp"
#include "world/encoding/scene.hpp"
#include "world/prefetch.hpp"

namespace troupe::world {
namespace {

std::uint64_t life_of_caster(const PendingCast& cast) {
  return cast.caster.number;
}

}  // namespace

Views::Views(const World& world)
    : world_(world), interest_(world.map().bounds(), world.layout().view) {
  for (const auto* roster : {&world.players, &world.monsters}) {
    for (const Handle handle : *roster) rehome(creature, handle, world.creatures[handle].cell);
  }
  for (const Handle handle : world.flying) {
    rehome(projectile, handle, world.projectiles[handle].cell);
  }
  list_wind_ups();
}

// Inlining what it calls for each event saves a good part of its time.
[[gnu::flatten]] void Views::publish() {
  for (const grid::Zone zone : zones_with_news_) {
    News& news = news_[zone];
    news.listed = false;
    news.drains.clear();
    news.records.clear();
    news.departures.clear();
    news.arrivals.clear();
    news.new_values.clear();
  }
  zones_with_news_.clear();
  for (const Event& event : world_.events) file(event);
  for (const Event& event : world_.events) follow_up(event);
  list_wind_ups();
}

// Searching all casts for each creature that is sent would take the square of a crowd's size.
[[gnu::noinline]] void Views::list_wind_ups() {
  wind_ups_.clear();
  std::ranges::copy_if(world_.casts, std::back_inserter(wind_ups_), [&](const PendingCast& cast) {
    return cast.cell && cast.lands_at > world_.tick;
  });
  std::stable_sort(wind_ups_.begin(), wind_ups_.end(), [](const auto& one, const auto& other) {
    return life_of_caster(one) < life_of_caster(other);
  });
}

Views::News& Views::news_of(grid::Zone zone) {
  if (zone >= news_.size() || !news_[zone].listed) list_news(zone);
  return news_[zone];
}

[[gnu::noinline]] void Views::list_news(grid::Zone zone) {
  if (zone >= news_.size()) news_.resize(zone + 1);
  news_[zone].listed = true;
  zones_with_news_.push_back(zone);
}

Views::Watcher& Views::watcher_of(Handle handle) {
  if (handle >= watchers_.size()) watchers_.resize(handle + 1);
  return watchers_[handle];
}

// A newcomer has no home yet. It is sent whole after the events, as it is by then.
void Views::file(const Event& event) {
  using Kind = Event::Kind;
  const Sort sort = event.kind == Kind::fly || event.kind == Kind::vanish ? projectile : creature;
  const grid::Zone home = homes_[sort].of(event.who);
  if (home == 0) return;
  if (event.kind == Kind::drain) return news_of(home).drains.push_back(drain_of(event));
  recorder_.record(world_, event, news_of(home).records);
  if (event.kind == Kind::launch) homes_[projectile].move(event.amount, home);
  if (event.kind == Kind::leave || event.kind == Kind::vanish) homes_[sort].move(event.who, 0);
}

void Views::follow_up(const Event& event) {
  const auto is_here = [&] {
    return world_.handle_of(world_.creatures[event.who].id) == event.who;
  };
  switch (event.kind) {
    case Event::Kind::enter:
      if (is_here()) rehome(creature, event.who, world_.creatures[event.who].cell);
      return;
    case Event::Kind::step:
    case Event::Kind::respawn:
      if (homes_[creature].of(event.who) == 0) return;
      return rehome(creature, event.who, world_.creatures[event.who].cell);
    case Event::Kind::fly:
      if (world_.projectiles[event.who].advances_left == 0) return;
      return rehome(projectile, event.who, world_.projectiles[event.who].cell);
    case Event::Kind::placed:
      any_placed_at_ = world_.tick;
      if (is_here()) send_whole(creature, event.who, world_.creatures[event.who].cell);
      return;
    case Event::Kind::launch:
      // Clients start it from where they have its owner, who may have been placed elsewhere since.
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
      watcher_of(event.who).own_changed_at = world_.tick;
      any_own_changed_at_ = world_.tick;
      return;
    default:
      return;
  }
}

void Views::rehome(Sort sort, Handle handle, grid::Cell cell) {
  const grid::Zone from = homes_[sort].of(handle);
  const grid::Zone to = interest_.home_for(cell, from);
  if (to == from) return;
  homes_[sort].move(handle, to);
  news_of(to).arrivals.push_back({sort, handle, from});
  if (from == 0) return;
  news_of(from).departures.push_back({sort, handle, to});
  if (sort != creature) return;
  prefetch(world_.creatures[handle]);  // It is about to be sent whole.
  watcher_of(handle).moved_at = world_.tick;
  watcher_of(handle).moved_from = from;
}

[[gnu::noinline]] void Views::send_whole(Sort sort, Handle handle, grid::Cell cell) {
  if (sort == creature &&
      std::exchange(watcher_of(handle).sent_whole_at, world_.tick) == world_.tick) {
    return;
  }
  rehome(sort, handle, cell);
  news_of(homes_[sort].of(handle)).arrivals.push_back({sort, handle});
}

[[gnu::noinline]] void Views::send_values(Handle handle) {
  if (std::exchange(watcher_of(handle).values_changed_at, world_.tick) == world_.tick) return;
  rehome(creature, handle, world_.creatures[handle].cell);
  news_of(homes_[creature].of(handle)).new_values.push_back(handle);
}

room::Sight Views::sight_of(Handle player) const {
  const Watcher watcher = player < watchers_.size() ? watchers_[player] : Watcher{};
  const bool moved = watcher.moved_at == world_.tick;
  return {.view = moved ? watcher.moved_from : homes_[creature].of(player),
          .has_own_frame = moved || watcher.own_changed_at == world_.tick};
}

void Views::start_draft() {
  drains_.clear();
  records_.clear();
  new_values_.clear();
  for (std::vector<Handle>& objects : objects_) objects.clear();
}

void Views::draft_zone(grid::Zone zone) {
  for (const Sort sort : {creature, projectile}) {
    const auto members = homes_[sort].in(zone);
    objects_[sort].insert(objects_[sort].end(), members.begin(), members.end());
  }
  for (const Handle handle : homes_[creature].in(zone)) prefetch(world_.creatures[handle]);
}

void Views::draft_departure(Sort sort, Handle handle) {
  const Event::Kind kind = sort == creature ? Event::Kind::leave : Event::Kind::vanish;
  recorder_.record(world_, {.kind = kind, .who = handle}, records_);
}

template <class Message>
void Views::write_objects(Message message) const {
  if (const auto& handles = objects_[creature]; !handles.empty()) {
    room::write_each(message.initCreatures(handles.size()), handles, [&](Handle handle, auto out) {
      const Creature& shown = world_.creatures[handle];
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
  start_draft();
  interest_.for_each_seen(view, [&](grid::Zone zone) {
    const News& news = news_[zone];
    if (!news.listed) return;
    drains_.insert(drains_.end(), news.drains.begin(), news.drains.end());
    records_.insert(records_.end(), news.records.begin(), news.records.end());
    for (const Crossing gone : news.departures) {
      if (!interest_.sees(view, gone.other)) draft_departure(gone.sort, gone.handle);
    }
    for (const Crossing come : news.arrivals) {
      if (!interest_.sees(view, come.other)) objects_[come.sort].push_back(come.handle);
    }
    for (const Handle handle : news.new_values) new_values_.push_back(handle);
  });
  write_drains(drains_, frame);
  write_records(records_, frame);
  write_objects(frame);
  if (!new_values_.empty()) write_values(world_, new_values_, frame);
  return frame.hasDrains() || frame.hasEvents() || frame.hasCreatures() || frame.hasProjectiles() ||
         !new_values_.empty();
}

void Views::write_own_frame(Handle player, wire::world::Frame::Builder frame) {
  const grid::Zone from = sight_of(player).view;
  const grid::Zone to = homes_[creature].of(player);
  start_draft();
  interest_.for_each_seen(from, [&](grid::Zone zone) {
    if (interest_.sees(to, zone)) return;
    for (const Sort sort : {creature, projectile}) {
      for (const Handle handle : homes_[sort].in(zone)) draft_departure(sort, handle);
    }
  });
  interest_.for_each_seen(to, [&](grid::Zone zone) {
    if (!interest_.sees(from, zone)) draft_zone(zone);
  });
  write_records(records_, frame);
  write_objects(frame);
  if (watcher_of(player).own_changed_at == world_.tick) {
    write_own(world_, world_.creatures[player], frame.initOwn());
  }
}

void Views::write_snapshot(Handle player, wire::world::Snapshot::Builder snapshot) {
  start_draft();
  if (player == 0) {
    for (grid::Zone zone = 1; zone < news_.size(); ++zone) draft_zone(zone);
  } else {
    interest_.for_each_seen(homes_[creature].of(player),
                            [&](grid::Zone zone) { draft_zone(zone); });
    write_own(world_, world_.creatures[player], snapshot.initOwn());
  }
  write_objects(snapshot);
}

}  // namespace troupe::world
