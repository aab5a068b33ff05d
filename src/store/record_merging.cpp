#include "store/record_merging.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

namespace troupe::store {
namespace {

template <class Item>
void move_onto(std::vector<Item>& to, std::vector<Item>& from) {
  to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
}

void merge_checkpoints(std::vector<Checkpoint>& earlier, std::vector<Checkpoint>& later) {
  if (!earlier.empty() && !later.empty()) {
    // The database keeps one checkpoint for each tick.
    if (earlier.back().tick == later.front().tick) {
      later.front().follows_gap |= earlier.back().follows_gap;
      later.front().is_interim &= earlier.back().is_interim;
      later.front().keep_from = std::max(later.front().keep_from, earlier.back().keep_from);
      earlier.pop_back();
    } else if (earlier.back().is_interim) {
      earlier.pop_back();
    }
  }
  move_onto(earlier, later);
}

// Both are stored together, so a player's later data can take the place of its earlier data.
void merge_consequences(std::vector<room::Consequence>& earlier,
                        std::vector<room::Consequence>& later) {
  const auto is_data = [](const room::Consequence& each) {
    return std::holds_alternative<room::DataChange>(each);
  };
  if (std::ranges::none_of(later, is_data)) return move_onto(earlier, later);

  std::map<std::pair<std::string, std::int64_t>, std::size_t> positions;
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (const auto* change = std::get_if<room::DataChange>(&earlier[i])) {
      positions[{change->who.account, change->who.visit}] = i;
    }
  }
  for (room::Consequence& consequence : later) {
    std::size_t position = earlier.size();
    if (const auto* change = std::get_if<room::DataChange>(&consequence)) {
      position =
          positions.try_emplace({change->who.account, change->who.visit}, position).first->second;
    }
    (position == earlier.size() ? earlier.emplace_back() : earlier[position]) =
        std::move(consequence);
  }
}

}  // namespace

void merge(RoomRecord& earlier, RoomRecord&& later) {
  earlier.progress = later.progress;
  earlier.epoch = later.epoch;
  if (!later.address.empty()) earlier.address = std::move(later.address);
  move_onto(earlier.journal, later.journal);
  merge_checkpoints(earlier.checkpoints, later.checkpoints);
  merge_consequences(earlier.consequences, later.consequences);
  move_onto(earlier.commands, later.commands);
  move_onto(earlier.taken, later.taken);
  move_onto(earlier.unread_mail, later.unread_mail);
  earlier.accounts_to_refresh.merge(later.accounts_to_refresh);
  earlier.accounts_with_replaced_data.merge(later.accounts_with_replaced_data);
  earlier.has_requested_checkpoint |= later.has_requested_checkpoint;
  earlier.opened_with_state_version =
      std::max(earlier.opened_with_state_version, later.opened_with_state_version);
  earlier.is_rewound |= later.is_rewound;
  earlier.has_run_stably |= later.has_run_stably;
  if (later.locked) earlier.locked = later.locked;
  if (later.settings) earlier.settings = std::move(later.settings);
  if (!later.declined_content.empty()) {
    earlier.declined_content = std::move(later.declined_content);
    earlier.content_refusal = std::move(later.content_refusal);
  }
  earlier.ending = std::move(later.ending);
}

}  // namespace troupe::store
