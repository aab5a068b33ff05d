#pragma once

#include <array>
#include <vector>

#include "troupe/grid.hpp"
#include "troupe/simulation.hpp"
#include "world/encoding/records.hpp"

namespace troupe::world {

/// Who sees what of a world. The rules never read it, so it is not saved.
///
/// A tick's events are filed under the homes that objects had when it began. Homes change after
/// that, so a view's frame is its zones' events and then the objects that crossed its edge. A
/// player whose own home changed gets its old view's frame, then the difference to its new view.
class Views {
 public:
  /// The world must outlive it, and keep its map.
  explicit Views(const World& world);

  /// Takes in the events of the tick that just ended.
  void publish();

  /// Whether the first zone exists, and every player gets its frame and nothing else in this tick.
  bool is_same_for_all() const {
    return world_.layout().view == 0 && !news_.empty() && any_own_changed_at_ != world_.tick;
  }

  room::Sight sight_of(Handle player) const;
  bool write_frame(grid::Zone view, wire::world::Frame::Builder frame);
  void write_own_frame(Handle player, wire::world::Frame::Builder frame);

  /// For no player, the whole world.
  void write_snapshot(Handle player, wire::world::Snapshot::Builder snapshot);

 private:
  /// Creatures and projectiles are tracked alike, each with handles of their own.
  enum Sort : std::uint8_t { creature, projectile };

  struct Crossing {
    Sort sort{};
    Handle handle = 0;
    grid::Zone other = 0;  ///< The zone at its other end, if any.
  };

  /// What happened in one zone in the last tick.
  struct News {
    bool listed = false;
    std::vector<Drain> drains;
    std::vector<Record> records;
    std::vector<Crossing> departures;
    std::vector<Crossing> arrivals;
    std::vector<Handle> new_values;
  };

  /// What one creature has to be told beyond its view's frame.
  struct Watcher {
    Tick moved_at = -1;
    Tick own_changed_at = -1;
    Tick values_changed_at = -1;
    Tick sent_whole_at = -1;
    grid::Zone moved_from = 0;
  };

  void list_wind_ups();
  News& news_of(grid::Zone zone);
  void list_news(grid::Zone zone);
  Watcher& watcher_of(Handle handle);
  void file(const Event& event);
  void follow_up(const Event& event);
  void rehome(Sort sort, Handle handle, grid::Cell cell);
  void send_whole(Sort sort, Handle handle, grid::Cell cell);
  void send_values(Handle handle);

  void start_draft();
  void draft_zone(grid::Zone zone);
  void draft_departure(Sort sort, Handle handle);
  template <class Message>
  void write_objects(Message message) const;

  const World& world_;
  grid::Interest interest_;
  std::array<grid::Homes, 2> homes_;
  std::vector<News> news_;
  std::vector<grid::Zone> zones_with_news_;
  std::vector<Watcher> watchers_;
  std::vector<PendingCast> wind_ups_;  ///< Those that will land on a cell, by their casters' lives.
  Tick any_own_changed_at_ = -1;
  Tick any_placed_at_ = -1;
  Recorder recorder_;

  // The message being written.
  std::vector<Drain> drains_;
  std::vector<Record> records_;
  std::array<std::vector<Handle>, 2> objects_;
  std::vector<Handle> new_values_;
};

}  // namespace troupe::world
