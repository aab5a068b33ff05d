#include <fmt/format.h>

#include <utility>

#include "core/overloaded.hpp"
#include "lua/library.hpp"
#include "lua/limits.hpp"
#include "room/refusal.hpp"
#include "script/kind.hpp"
#include "script/room_context.hpp"
#include "script/scenario/scenario.hpp"
#include "script/scripted.hpp"
#include "script/undo_log.hpp"
#include "troupe/reason.hpp"

namespace troupe::script {
namespace {

// Each handler has a whole allowance, so that none fails for another's work. To keep the tick
// short, it starts no more of them once they have taken this much.
constexpr std::int64_t work_for_timers = lua::max_work / 4;
constexpr std::int64_t work_for_items = lua::max_work / 2;

constexpr std::int64_t work_of_a_checked_byte = 1;

/// About what a core does in half of a service's tick.
constexpr std::int64_t work_of_half_a_tick = lua::max_work / 10;

std::size_t bytes_in(const room::InboxItem& item) {
  const Overloaded value_of{
      [](const room::ReceivedMail& mail) { return &mail.message.value; },
      [](const room::Undelivered& mail) { return &mail.mail.message.value; },
      [](const room::Call& call) { return &call.message.value; },
      [](const room::ReplaceData& replacement) { return &replacement.data; },
      [](const room::ReplaceState& replacement) { return &replacement.state; },
      [](const auto& result) { return &result.context; }};
  return std::visit(value_of, item)->bytes.size();
}

/// A service must outlive a fault in its script. So it runs a tick's work together, and if that
/// fails, goes back to the state before it and runs each piece alone to find the one at fault.
class Service final : public Scripted {
 public:
  using Scripted::Scripted;

  void begin_tick(Tick tick, room::Effects& effects) override { host()->start_tick(tick, effects); }

  bool handle_inbox(const room::InboxItem& item, room::Effects& /*effects*/) override {
    items_.push_back(item);
    return true;
  }

  void end_tick(room::Effects& effects) override {
    const std::vector<room::InboxItem> items = std::exchange(items_, {});
    if (items.empty() && !is_timer_due()) return;
    if (attempt(effects, [&] { run_together(items); })) run_each(items, effects);
  }

  bool switch_content(const content::SharedBundle& content,
                      const content::Blueprint& blueprint) override {
    log_.clear();
    return Scripted::switch_content(content, blueprint);
  }

  void release_memory() override {
    log_.clear();
    Scripted::release_memory();
  }

  bool is_blank() override { return host()->is_blank(); }

 private:
  bool is_timer_due() { return host()->next_due() <= host()->room().tick; }

  void run(UndoLog::Step step, std::size_t bytes = 0) {
    work_ += log_.run(*host(), std::move(step), bytes);
  }

  void take(const room::InboxItem& item) {
    const auto step = [item](Host& host) {
      if (!host.handle_inbox(item)) room::refuse(item, reason::unknown_message, host.effects());
    };
    run(step, bytes_in(item));
  }

  /// Slow timers rest for twice their time, or they would have the thread to themselves.
  void pause_timers() {
    const Tick until = host()->room().tick + work_ / work_of_half_a_tick;
    run([until](Host& host) { host.room().timers.pause_until(until); });
  }

  void run_together(std::span<const room::InboxItem> items) {
    if (!host()->room().is_open) run(&Host::open);
    for (work_ = 0; work_ < work_for_timers && is_timer_due();) run(&Host::run_due_timer);
    if (work_ >= work_for_timers) pause_timers();
    for (work_ = 0; work_ < work_for_items && !items.empty(); items = items.subspan(1)) {
      take(items.front());
    }
    host()->effects().postponed_items = items.size();
  }

  /// Keeps the work's changes and effects, or neither. Returns the fault, if there is one.
  std::optional<std::string> attempt(room::Effects& effects, const std::function<void()>& work) {
    log_.mark(*host());
    const Tick tick = host()->room().tick;
    room::Effects own;
    std::optional<std::string> failure;
    try {
      host()->start_tick(tick, own);
      work();
      work_ += work_of_a_checked_byte * static_cast<std::int64_t>(host()->end_tick());
      effects.append(std::move(own));
    } catch (const lua::Fault& fault) {
      failure = fault.what();
      host() = log_.undo(*host());
      work_ += lua::max_work;
    }
    host()->start_tick(tick, effects);
    return failure;
  }

  bool attempt_alone(room::Effects& effects, const std::function<void()>& work) {
    const auto fault = attempt(effects, work);
    if (fault) host()->room().log(fmt::format("a handler is undone: {}", *fault), true);
    return !fault;
  }

  // This fault is not the script's, and the operator must hear of it.
  void replace_state(const room::InboxItem& item, room::Effects& effects) {
    if (const auto fault = attempt(effects, [&] { take(item); })) throw BadValue(*fault);
  }

  void run_each_timer(room::Effects& effects) {
    const auto drop_timer = [](Host& host) { host.room().timers.take_due(host.room().tick); };
    for (work_ = 0; work_ < work_for_timers && is_timer_due();) {
      if (attempt_alone(effects, [&] { run(&Host::run_due_timer); })) continue;
      attempt(effects, [&] { run(drop_timer); });
    }
    if (work_ >= work_for_timers) attempt(effects, [&] { pause_timers(); });
  }

  void run_each(std::span<const room::InboxItem> items, room::Effects& effects) {
    const bool is_open = attempt_alone(effects, [&] { run(&Host::open); });
    run_each_timer(effects);
    // A fault ends the tick's work. So that a flood of such calls does not take a tick for each,
    // those that follow one with the same name are refused.
    const room::Call* failed = nullptr;
    for (work_ = 0; !items.empty(); items = items.subspan(1)) {
      const room::InboxItem& item = items.front();
      const auto* call = std::get_if<room::Call>(&item);
      if (call != nullptr && failed != nullptr && call->message.name == failed->message.name) {
        room::refuse(item, reason::busy, effects);
      } else if (work_ >= work_for_items) {
        break;
      } else if (std::holds_alternative<room::ReplaceState>(item)) {
        replace_state(item, effects);
      } else if (!is_open || !attempt_alone(effects, [&] { take(item); })) {
        room::refuse(item, reason::script_error, effects);
        failed = call;
      }
    }
    effects.postponed_items = items.size();
  }

  std::vector<room::InboxItem> items_;  ///< Of this tick.
  std::int64_t work_ = 0;               ///< Of this tick's timers, or then of its items.
  UndoLog log_;
};

}  // namespace

room::Kind service_kind() {
  room::Kind kind = scripted_kind<Service>(service_kind_name);
  kind.is_service = true;
  kind.choose_tick = [](const auto& /*content*/, const auto& /*blueprint*/) {
    return shortest_tick;
  };
  kind.simulate = simulator_of(kind);
  return kind;
}

}  // namespace troupe::script
