#include "failures/chaos/prober.hpp"

#include <fmt/format.h>

#include "troupe/reason.hpp"

namespace troupe::harness {

void Prober::act() {
  if (client().room() == 0) client().join(home_);
  if (is_stopped_ || is_calling_ || !one_in(8)) return;
  const std::string address = relay_address(1 + static_cast<int>(random().below(relay_services)));
  is_calling_ = call(address, "count", {},
                     [this, address](const Result& result) { take_result(address, result); });
}

void Prober::take_result(const std::string& address, const Result& result) {
  is_calling_ = false;
  Calls& calls = calls_by_address_[address];
  if (result.refusal == reason::outcome_unknown || result.refusal == bots::Answer::lost) {
    ++calls.in_doubt;
    note("calls of unknown outcome");
  } else if (result.refusal.empty()) {
    ++calls.answered;
    ++calls.last_count;
    check_calls(address, result.value);
    note("counted calls");
  }
}

void Prober::check_calls(const std::string& address, std::int64_t count) {
  Calls& calls = calls_by_address_[address];
  const std::int64_t most = calls.answered + calls.in_doubt;
  if (count < calls.last_count || count > most) {
    fault(fmt::format("has had {} calls run by {}, and not from {} to {}", count, address,
                      calls.last_count, most));
  }
  calls.last_count = count;
}

Json Prober::ask(const std::string& address, const std::string& name) {
  const auto last = std::make_shared<std::optional<Result>>(Result{{}, "notAsked"});
  const OnResult keep = [last](const Result& result) { *last = result; };
  wait_for(fmt::format("an answer to {} from '{}'", name, address), [&] {
    if (!*last) return false;
    if ((*last)->refusal.empty()) return true;
    if (address.empty() ? send(name, {}, keep) : call(address, name, {}, keep)) last->reset();
    return false;
  });
  return (*last)->value;
}

}  // namespace troupe::harness
