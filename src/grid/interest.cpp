#include "troupe/grid.hpp"

#include <algorithm>

namespace troupe::grid {

Interest::Interest(Area bounds, int side)
    : origin_(bounds.min),
      side_(std::min(side > 0 ? side : INT32_MAX, std::max(bounds.width(), bounds.height()))),
      margin_(std::max(1, side_ / 4)),
      zones_({{0, 0}, {(bounds.width() - 1) / side_, (bounds.height() - 1) / side_}}) {}

Zone Interest::home_for(Cell cell, Zone last) {
  const Cell offset{cell.x - origin_.x, cell.y - origin_.y};
  const Cell corner{positions_[last].x * side_, positions_[last].y * side_};
  const Area kept{{corner.x - margin_, corner.y - margin_},
                  {corner.x + side_ - 1 + margin_, corner.y + side_ - 1 + margin_}};
  if (last != 0 && kept.contains(offset)) return last;

  const Cell position{offset.x / side_, offset.y / side_};
  if (zones_.at(position) == 0) add_zone(position);
  return zones_.at(position);
}

void Interest::add_zone(Cell position) {
  const Zone zone = positions_.size();
  zones_.set(position, zone);
  positions_.push_back(position);
  seen_.emplace_back();
  for (int slot = 0; slot < 9; ++slot) {
    const Zone other = zones_.at({position.x + slot % 3 - 1, position.y + slot / 3 - 1});
    seen_[zone][slot] = other;
    if (other != 0) seen_[other][8 - slot] = zone;
  }
}

void Homes::move(std::uint16_t object, Zone to) {
  if (object >= entries_.size()) entries_.resize(object + 1);
  if (to >= members_.size()) members_.resize(to + 1);
  if (const Entry from = entries_[object]; from.zone != 0) {
    std::vector<std::uint16_t>& members = members_[from.zone];
    members[from.index] = members.back();
    entries_[members.back()].index = from.index;
    members.pop_back();
  }
  entries_[object] = {to, static_cast<std::uint32_t>(members_[to].size())};
  if (to != 0) members_[to].push_back(object);
}

}  // namespace troupe::grid
