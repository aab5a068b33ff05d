// The player's messages, calls and mirror of a script's state.
#include "cluster/support/player.hpp"
#include "room/encoding.hpp"

namespace troupe::harness {
namespace {

nlohmann::json value_or_throw(const std::string& name, const Result& result) {
  if (result.refusal.empty()) return result.value;
  throw std::runtime_error("'" + name + "' was refused: " + result.refusal);
}

}  // namespace

nlohmann::json Player::send(const std::string& name, const nlohmann::json& value) {
  return value_or_throw(name, try_send(name, value));
}

nlohmann::json Player::call(const std::string& address, const std::string& name,
                            const nlohmann::json& value) {
  return value_or_throw(name, try_call(address, name, value));
}

Result Player::try_send(const std::string& name, const nlohmann::json& value) {
  return result_of_send(start_send(name, value));
}

Result Player::try_call(const std::string& address, const std::string& name,
                        const nlohmann::json& value) {
  return result_of_call(start_call(address, name, value));
}

std::uint32_t Player::start_send(const std::string& name, const nlohmann::json& value) {
  return client_.send(name, value::from_json(value));
}

std::uint32_t Player::start_call(const std::string& address, const std::string& name,
                                 const nlohmann::json& value) {
  return client_.call(address, name, value::from_json(value));
}

Result Player::wait_for_result(const std::map<std::uint32_t, Result>& results,
                               std::uint32_t number) {
  if (number == 0) throw std::runtime_error("the message was not sent");
  wait_for("the answer to a message", [&] { return results.contains(number); });
  return results.at(number);
}

std::vector<nlohmann::json> Player::messages(const std::string& name) const {
  std::vector<nlohmann::json> values;
  for (const auto received : inbox_.all(Message::MESSAGE)) {
    const auto message = received.getMessage();
    if (room::as_string(message.getName()) != name) continue;
    values.push_back(value::to_client_json(room::as_bytes(message.getValue())));
  }
  return values;
}

nlohmann::json Player::next_message(const std::string& name) {
  std::size_t& read = messages_read_[name];
  wait_for("the message '" + name + "'", [&] { return messages(name).size() > read; });
  return messages(name)[read++];
}

void Player::on_answer(const bots::Answer& answer) {
  Result& result = answer.input != 0 ? send_results_[answer.input] : call_results_[answer.request];
  result.value = value::to_client_json(answer.value.bytes);
  result.refusal = answer.refusal;
}

void Player::show_script(Message::Reader message) {
  if (message.isJoined() && room::as_string(message.getJoined().getRoom().getKind()) != kind_) {
    kind_ = message.getJoined().getRoom().getKind();
    script_ = bots::ScriptMirror(kind_);
  } else if (message.isSnapshot()) {
    tick_ = message.getSnapshot().getTick();
    snapshot_matched_ = script_.matches(message.getSnapshot());
    script_.apply_snapshot(message.getSnapshot());
  } else if (message.isFrame()) {
    tick_ = message.getFrame().getTick();
    script_.apply_frame(message.getFrame());
  }
}

}  // namespace troupe::harness
