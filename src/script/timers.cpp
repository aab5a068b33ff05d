#include "script/timers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lua/library.hpp"
#include "room/checked.hpp"
#include "room/encoding.hpp"
#include "troupe/wire.hpp"

namespace troupe::script {

std::int64_t Timers::add(Timer timer) {
  if (by_id_.size() >= max_count) {
    throw lua::Error(fmt::format("a room can have at most {} timers", max_count));
  }
  queue_.emplace(timer.due, ++last_id_);
  by_id_.emplace(last_id_, std::move(timer));
  return last_id_;
}

void Timers::cancel(std::int64_t id) {
  if (const auto entry = by_id_.extract(id)) queue_.erase({entry.mapped().due, id});
}

std::optional<Timer> Timers::take_due(Tick tick) {
  if (next_due() > tick) return std::nullopt;
  return std::move(by_id_.extract(queue_.extract(queue_.begin()).value().second).mapped());
}

bool Timers::are_all_from_open() const {
  return std::ranges::all_of(by_id_, [](const auto& entry) { return entry.second.is_from_open; });
}

void Timers::save(stored::script::State::Builder out) const {
  out.setLastTimer(last_id_);
  out.setTimersPausedUntil(paused_until_);
  room::write_each(out.initTimers(by_id_.size()), by_id_,
                   [](const auto& entry, stored::script::Timer::Builder saved) {
                     const auto& [id, timer] = entry;
                     saved.setId(id);
                     saved.setDue(timer.due);
                     saved.setName(timer.name);
                     saved.setArgs(room::as_data(timer.args.bytes));
                     saved.setIsFromOpen(timer.is_from_open);
                   });
}

void Timers::restore(stored::script::State::Reader in) {
  last_id_ = room::checked::size(in.getLastTimer());
  paused_until_ = room::checked::size(in.getTimersPausedUntil());
  for (const auto saved : in.getTimers()) {
    room::checked::require(saved.getId() <= last_id_ && !by_id_.contains(saved.getId()));
    Timer& timer = by_id_[saved.getId()];
    timer.due = room::checked::size(saved.getDue());
    timer.name = room::as_string(saved.getName());
    timer.args = room::as_value(saved.getArgs());
    timer.is_from_open = saved.getIsFromOpen();
    queue_.emplace(timer.due, saved.getId());
  }
}

}  // namespace troupe::script
