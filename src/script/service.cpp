#include <capnp/message.h>
#include <fmt/format.h>

#include <utility>

#include <set>

#include "core/reason.hpp"
#include "room/refusal.hpp"
#include "script/kind.hpp"
#include "script/room.hpp"
#include "script/scenario/scenario.hpp"
#include "script/scripted.hpp"

namespace troupe::script {
namespace {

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
    const auto run_all = [&] {
      host()->open();
      while (host()->run_due_timer()) host()->refill();
      for (const room::InboxItem& item : items) take(item);
    };
    if (attempt(effects, run_all)) run_each(items, effects);
  }

  bool is_blank() override { return host()->is_blank(); }

 private:
  bool is_timer_due() { return host()->next_due() <= host()->room().tick; }

  void take(const room::InboxItem& item) {
    host()->refill();
    if (!host()->handle_inbox(item)) room::refuse(item, reason::unknown_message, host()->effects());
  }

  /// Keeps the work's changes and effects, or neither. Returns the fault, if there is one.
  std::optional<std::string> attempt(room::Effects& effects, const std::function<void()>& work) {
    capnp::MallocMessageBuilder message;
    auto before = message.initRoot<stored::script::State>();
    host()->save(before);
    const Tick tick = host()->room().tick;
    room::Effects own;
    std::optional<std::string> failure;
    try {
      host()->start_tick(tick, own);
      work();
      host()->end_tick();
      effects.take(std::move(own));
    } catch (const lua::Fault& fault) {
      failure = fault.what();
      host() = std::make_unique<Host>(host()->room().origin, nullptr, tick, before);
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

  void run_each(const std::vector<room::InboxItem>& items, room::Effects& effects) {
    const bool is_open = attempt_alone(effects, [&] { host()->open(); });
    while (is_timer_due()) {
      if (attempt_alone(effects, [&] { host()->run_due_timer(); })) continue;
      host()->room().timers.take_due(host()->room().tick);
    }
    // A fault may take the whole allowance of work, so clients get one for each name in a tick.
    std::set<std::string> failed_calls;
    for (const room::InboxItem& item : items) {
      const auto* call = std::get_if<room::Call>(&item);
      if (std::holds_alternative<room::ReplaceState>(item)) {
        replace_state(item, effects);
      } else if (call != nullptr && failed_calls.contains(call->message.name)) {
        room::refuse(item, reason::busy, effects);
      } else if (!is_open || !attempt_alone(effects, [&] { take(item); })) {
        room::refuse(item, reason::script_error, effects);
        if (call != nullptr) failed_calls.insert(call->message.name);
      }
    }
  }

  std::vector<room::InboxItem> items_;  ///< Of this tick.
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
