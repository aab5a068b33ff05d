#include <utility>

#include "core/overloaded.hpp"
#include "lua/library.hpp"
#include "lua/limits.hpp"
#include "room/inbox.hpp"
#include "script/kind.hpp"
#include "script/room_context.hpp"
#include "script/scenario/scenario.hpp"
#include "script/script_simulation.hpp"
#include "script/undo_log.hpp"
#include "troupe/reason.hpp"

namespace troupe::script {
namespace {

// Each handler has a full budget of work, so that none fails because of another's work. To keep the
// tick short, no more timers or items are started once they have taken this much.
constexpr std::int64_t work_for_timers = lua::max_work / 4;
constexpr std::int64_t work_for_items = lua::max_work / 2;

constexpr std::int64_t work_of_a_checked_byte = 1;

/// About the work that a core does in half of a service's tick.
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

/// The simulation of the kind `service`, which must survive a fault in its script.
///
/// It first runs all of a tick's timers and items together, and checks the tables once. After a
/// fault it undoes all of that, and runs and checks each of them separately, to find the one at
/// fault.
class Service final : public ScriptSimulation {
 public:
  using ScriptSimulation::ScriptSimulation;

  void begin_tick(Tick tick, room::Effects& effects) override { host()->start_tick(tick, effects); }

  bool handle_inbox(const room::InboxItem& item, room::Effects& /*effects*/) override {
    items_.push_back(item);
    return true;
  }

  void end_tick(room::Effects& effects) override {
    const std::vector<room::InboxItem> items = std::exchange(items_, {});
    if (items.empty() && !is_timer_due()) return;
    const auto fault = try_work(effects, [&] { run_together(items); });
    if (fault) run_separately(items, effects);
  }

  bool switch_content(const content::SharedBundle& content,
                      const content::Blueprint& blueprint) override {
    undo_log_.clear();
    return ScriptSimulation::switch_content(content, blueprint);
  }

  void release_memory() override {
    undo_log_.clear();
    ScriptSimulation::release_memory();
  }

  bool is_blank() override { return host()->is_blank(); }

 private:
  bool is_timer_due() { return host()->next_due() <= host()->room().tick; }

  void run_step(UndoLog::Step step, std::size_t bytes = 0) {
    work_ += undo_log_.run(*host(), std::move(step), bytes);
  }

  void run_item(const room::InboxItem& item) {
    const auto step = [item](Host& host) {
      if (!host.handle_inbox(item))
        room::refuse_item(item, reason::unknown_message, host.effects());
    };
    run_step(step, bytes_in(item));
  }

  /// After slow timers, no timer runs for twice the time that they took. Otherwise they could keep
  /// the thread to themselves.
  void pause_timers() {
    const Tick until = host()->room().tick + work_ / work_of_half_a_tick;
    run_step([until](Host& host) { host.room().timers.pause_until(until); });
  }

  void run_together(std::span<const room::InboxItem> items) {
    if (!host()->room().is_open) run_step(&Host::open);
    for (work_ = 0; work_ < work_for_timers && is_timer_due();) run_step(&Host::run_due_timer);
    if (work_ >= work_for_timers) pause_timers();
    for (work_ = 0; work_ < work_for_items && !items.empty(); items = items.subspan(1)) {
      run_item(items.front());
    }
    host()->effects().postponed_items = items.size();
  }

  /// Keeps both the changes and the effects of `work`, or after a fault, neither. Returns the
  /// fault.
  std::optional<std::string> try_work(room::Effects& effects, const std::function<void()>& work) {
    undo_log_.set_undo_point(*host());
    const Tick tick = host()->room().tick;
    room::Effects own_effects;
    std::optional<std::string> failure;
    try {
      host()->start_tick(tick, own_effects);
      work();
      work_ += work_of_a_checked_byte * static_cast<std::int64_t>(host()->end_tick());
      effects.append(std::move(own_effects));
    } catch (const lua::Fault& fault) {
      failure = fault.what();
      host() = undo_log_.undo(*host());
      work_ += lua::max_work;
    }
    host()->start_tick(tick, effects);
    return failure;
  }

  /// Like try_work(), but it logs the fault, and returns whether there was none.
  bool try_handler(room::Effects& effects, const std::function<void()>& work) {
    const auto fault = try_work(effects, work);
    if (!fault) return true;
    effects.log.push_back(
        {.text = "a handler is undone: " + *fault, .is_error = true, .is_fault = true});
    return false;
  }

  // A fault here is the operator's and not the script's. It fails the service, so that the operator
  // hears of it.
  void replace_state(const room::InboxItem& item, room::Effects& effects) {
    if (const auto fault = try_work(effects, [&] { run_item(item); })) throw BadValue(*fault);
  }

  void run_timers_separately(room::Effects& effects) {
    const auto drop_timer = [](Host& host) { host.room().timers.take_due(host.room().tick); };
    for (work_ = 0; work_ < work_for_timers && is_timer_due();) {
      if (try_handler(effects, [&] { run_step(&Host::run_due_timer); })) continue;
      try_work(effects, [&] { run_step(drop_timer); });
    }
    if (work_ >= work_for_timers) try_work(effects, [&] { pause_timers(); });
  }

  void run_separately(std::span<const room::InboxItem> items, room::Effects& effects) {
    const bool is_open = try_handler(effects, [&] { run_step(&Host::open); });
    run_timers_separately(effects);
    // A fault uses up the tick's work. A flood of faulty calls would then take one tick each, so
    // the calls of the same name that follow a faulty one are refused.
    const room::Call* failed_call = nullptr;
    for (work_ = 0; !items.empty(); items = items.subspan(1)) {
      const room::InboxItem& item = items.front();
      const auto* call = std::get_if<room::Call>(&item);
      if (call != nullptr && failed_call != nullptr &&
          call->message.name == failed_call->message.name) {
        room::refuse_item(item, reason::busy, effects);
      } else if (work_ >= work_for_items) {
        break;
      } else if (std::holds_alternative<room::ReplaceState>(item)) {
        replace_state(item, effects);
      } else if (!is_open || !try_handler(effects, [&] { run_item(item); })) {
        room::refuse_item(item, reason::script_error, effects);
        failed_call = call;
      }
    }
    effects.postponed_items = items.size();
  }

  std::vector<room::InboxItem> items_;  ///< This tick's items, which run in end_tick().
  std::int64_t work_ = 0;               ///< The work of this tick's timers, and later of its items.
  UndoLog undo_log_;
};

}  // namespace

room::Kind service_kind() {
  room::Kind kind = make_script_kind<Service>(service_kind_name);
  kind.is_service = true;
  kind.choose_tick = [](const auto& /*content*/, const auto& /*blueprint*/) {
    return shortest_tick;
  };
  kind.simulate = simulator_of(kind);
  return kind;
}

}  // namespace troupe::script
