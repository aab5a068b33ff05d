#include "script/undo_log.hpp"

#include "core/invariant.hpp"
#include "lua/limits.hpp"
#include "script/room_context.hpp"

namespace troupe::script {
namespace {

/// Past this weight, the next undo point makes a new copy. That bounds the work that an undo
/// repeats.
constexpr std::int64_t max_undo_weight = lua::max_work / 2;
constexpr std::int64_t weight_of_a_held_byte = 8;

/// A sandbox counts work in slices of this size, so a step may have done this much without being
/// charged.
constexpr std::int64_t work_of_a_step = 4096;

std::int64_t run_with_full_budget(Host& host, const UndoLog::Step& step) {
  host.reset_work_budget();
  step(host);
  return work_of_a_step + lua::max_work - host.work_left();
}

}  // namespace

void UndoLog::set_undo_point(Host& host) {
  if (!saved_state_ || weight_ > max_undo_weight) {
    clear();
    saved_state_ = std::make_unique<capnp::MallocMessageBuilder>();
    host.save(saved_state_->initRoot<stored::script::State>());
  }
  entries_before_undo_point_ = entries_.size();
}

std::int64_t UndoLog::run(Host& host, Step step, std::size_t bytes) {
  const std::int64_t work = run_with_full_budget(host, step);
  weight_ += work + weight_of_a_held_byte * static_cast<std::int64_t>(bytes);
  entries_.push_back({host.room().tick, std::move(step)});
  return work;
}

std::unique_ptr<Host> UndoLog::undo(Host& host) {
  check_invariant(saved_state_ != nullptr, "an undo point is set before an undo");
  auto earlier = std::make_unique<Host>(host.room().origin, nullptr, host.room().tick,
                                        saved_state_->getRoot<stored::script::State>());
  room::Effects ignored;
  for (const Entry& entry : std::span(entries_).first(entries_before_undo_point_)) {
    earlier->start_tick(entry.tick, ignored);
    run_with_full_budget(*earlier, entry.step);
    ignored.clear();
  }
  earlier->end_tick();
  clear();
  return earlier;
}

}  // namespace troupe::script
