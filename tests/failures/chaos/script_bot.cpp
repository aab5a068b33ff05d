#include "failures/chaos/script_bot.hpp"

#include <fmt/format.h>

#include "troupe/reason.hpp"

namespace troupe::harness {

ScriptBot::ScriptBot(Setup setup)
    : bed_(setup.bed), findings_(setup.findings), random_{setup.seed} {
  log_in_as(std::move(setup.name));
  schedule_next_action();
}

void ScriptBot::log_in_as(std::string name) {
  name_ = std::move(name);
  bots::ClientOptions options{.guest = name_};
  for (const Node& node : bed_.nodes()) options.gateways.push_back(node.gateway());
  std::swap(options.gateways.front(), options.gateways[random_.below(options.gateways.size())]);
  sends_.clear();
  calls_.clear();
  blueprint_.clear();
  client_.emplace(loop(), std::move(options), static_cast<Listener&>(*this), Clock::now());
}

void ScriptBot::schedule_next_action() {
  timer_.expires_after(100ms + random_.below(50) * 1ms);
  timer_.async_wait([this, alive = std::weak_ptr(alive_)](boost::system::error_code) {
    if (alive.expired()) return;
    if (client_->ended()) log_in_as(name_);
    client_->update(Clock::now());
    if (client_->online() && !client_->busy()) act();
    schedule_next_action();
  });
}

bool ScriptBot::send(const std::string& name, const Json& value, OnResult on_result) {
  const std::uint32_t input = client_->send(name, value::from_json(value));
  if (input != 0 && on_result) sends_[input] = std::move(on_result);
  return input != 0;
}

bool ScriptBot::call(const std::string& address, const std::string& name, const Json& value,
                     OnResult on_result) {
  const std::uint32_t request = client_->call(address, name, value::from_json(value));
  if (request != 0 && on_result) calls_[request] = std::move(on_result);
  return request != 0;
}

void ScriptBot::fault(const std::string& what) {
  fmt::print(stderr, "{}\n", findings_.faults.emplace_back(name_ + ' ' + what));
}

ScriptBot::OnResult ScriptBot::noting(const std::string& part) {
  return [this, part](const Result& result) {
    if (result.refusal.empty()) note(part);
  };
}

void ScriptBot::on_message(Message::Reader message) {
  if (message.isJoined()) {
    joined_blueprint_ = message.getJoined().getRoom().getBlueprint();
    blueprint_.clear();
    script_ = bots::ScriptMirror(message.getJoined().getRoom().getKind().cStr());
  } else if (message.isSnapshot()) {
    blueprint_ = joined_blueprint_;
    script_.apply_snapshot(message.getSnapshot());
  } else if (message.isFrame()) {
    script_.apply_frame(message.getFrame());
  } else if (message.isLeft()) {
    blueprint_.clear();
    const std::string why = reason_of(message);
    if (why != reason::asked && why != reason::portal && why != reason::summoned) {
      fault(fmt::format("lost its seat in room {}: {}", message.getLeft().getRoom(), why));
    }
  }
  see(message);
}

// A first login may find each node away in turn, and is then tried again.
void ScriptBot::on_end(const bots::Ending& ending) {
  if (client_->account().empty()) return;
  fault(fmt::format("lost its login: {} ({})", ending.reason, ending.detail));
}

void ScriptBot::on_answer(const bots::Answer& answer) {
  if (answer.refusal == reason::script_error || answer.refusal == reason::service_failed) {
    fault("was refused with " + answer.refusal);
  }
  const auto awaited =
      answer.input != 0 ? sends_.extract(answer.input) : calls_.extract(answer.request);
  if (!awaited) return;
  Result result;
  result.value = value::to_client_json(answer.value.bytes);
  result.refusal = answer.refusal;
  awaited.mapped()(result);
}

}  // namespace troupe::harness
