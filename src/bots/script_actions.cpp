#include "bots/script_actions.hpp"

#include <algorithm>

namespace troupe::bots {
namespace {

std::string address_of(const std::string& service, const nlohmann::json& key) {
  if (key.is_null()) return service;
  return service + '/' + (key.is_string() ? key.get<std::string>() : key.dump());
}

}  // namespace

std::optional<std::uint32_t> ScriptActions::perform(const Action& action, int count, Time due,
                                                    ActionCounts& counts) {
  const Pattern::Context pattern_context{context_.random, mirror_, context_.client.account(),
                                         count};
  const auto json = action.value.fill(pattern_context);
  const auto key = action.key.fill(pattern_context);
  if (!json || !key) return std::nullopt;

  const bool is_call = action.type == Action::Type::call;
  if (is_call && calls_.size() >= max_pending_calls) return 0;
  const Value value = value::from_json(*json);
  const std::uint32_t number =
      is_call ? context_.client.call(address_of(action.service, *key), action.name, value)
              : context_.client.send(action.name, value);
  if (number != 0) (is_call ? calls_ : messages_).push_back({number, due, &counts});
  return number;
}

void ScriptActions::on_answer(const Answer& answer, Time now) {
  const bool is_call = answer.input == 0;
  std::vector<Pending>& all = is_call ? calls_ : messages_;
  const auto pending =
      std::ranges::find(all, is_call ? answer.request : answer.input, &Pending::number);
  if (pending == all.end()) return;
  ++(answer.refusal.empty() ? pending->counts->accepted
                            : pending->counts->refusals[answer.refusal]);
  // A message is timed with the other inputs, by the acknowledgement that follows its answer.
  if (is_call && answer.refusal != Answer::lost) {
    context_.stats.traffic.call_latency.record(now - pending->due);
  }
  all.erase(pending);
}

}  // namespace troupe::bots
