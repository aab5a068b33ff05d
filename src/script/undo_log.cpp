#include "script/undo_log.hpp"

#include "lua/limits.hpp"
#include "script/room_context.hpp"

namespace troupe::script {
namespace {

/// Past this, mark() makes a new copy. So an undo runs at most this much work again.
constexpr std::int64_t most_undo_weight = lua::max_work / 2;
constexpr std::int64_t weight_of_a_held_byte = 8;

/// A sandbox counts work in slices of this size, so a step may have done this much unseen.
constexpr std::int64_t work_of_a_step = 4096;

std::int64_t run_step(Host& host, const UndoLog::Step& step) {
  host.refill();
  step(host);
  return work_of_a_step + lua::max_work - host.work_left();
}

}  // namespace

void UndoLog::mark(Host& host) {
  if (!copy_ || weight_ > most_undo_weight) {
    clear();
    copy_ = std::make_unique<capnp::MallocMessageBuilder>();
    host.save(copy_->initRoot<stored::script::State>());
  }
  marked_ = entries_.size();
}

std::int64_t UndoLog::run(Host& host, Step step, std::size_t bytes) {
  const std::int64_t work = run_step(host, step);
  weight_ += work + weight_of_a_held_byte * static_cast<std::int64_t>(bytes);
  entries_.push_back({host.room().tick, std::move(step)});
  return work;
}

std::unique_ptr<Host> UndoLog::undo(Host& host) {
  auto earlier = std::make_unique<Host>(host.room().origin, nullptr, host.room().tick,
                                        copy_->getRoot<stored::script::State>());
  room::Effects ignored;
  for (const Entry& entry : std::span(entries_).first(marked_)) {
    earlier->start_tick(entry.tick, ignored);
    run_step(*earlier, entry.step);
    ignored.clear();
  }
  earlier->end_tick();
  clear();
  return earlier;
}

}  // namespace troupe::script
