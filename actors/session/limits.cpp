#include "actors/session/limits.hpp"

#include "core/text.hpp"
#include "troupe/reason.hpp"
#include "value/untrusted.hpp"

namespace troupe::actors {
namespace {

constexpr int max_open_calls = 32;

// The journal stores all of an input, because only the room knows which parts of it matter. So an
// input counts by its size. Large inputs then cannot fill the database faster than small ones.
int cost_of_bytes(std::size_t bytes) {
  constexpr std::size_t bytes_of_a_small_input = 64;
  return std::max(1,
                  static_cast<int>((bytes + bytes_of_a_small_input - 1) / bytes_of_a_small_input));
}

/// How many messages a request counts as.
int cost_of(const request::Request& request) {
  // A list or a snapshot costs the node as much as this many inputs.
  constexpr int cost_of_a_large_answer = 10;
  if (std::holds_alternative<request::ListRooms>(request.what) ||
      std::holds_alternative<request::Resync>(request.what)) {
    return cost_of_a_large_answer;
  }
  if (const auto* call = std::get_if<request::Call>(&request.what)) {
    return cost_of_bytes(call->address.size() + call->message.name.size() +
                         call->message.value.bytes.size());
  }
  const auto* input = std::get_if<request::Input>(&request.what);
  const auto* game_input = input != nullptr ? std::get_if<room::GameInput>(&input->what) : nullptr;
  if (game_input == nullptr) return 1;
  // A script's message also carries its name and the keys of its value, so it may be twice as
  // large.
  return cost_of_bytes(game_input->body.size() * sizeof(std::uint64_t) /
                       (game_input->is_message ? 2 : 1));
}

}  // namespace

bool Limits::allow(const request::Request& request, Clock::time_point now) {
  const int cost = cost_of(request);
  const bool may_be_resent =
      now < resending_until_ && cost == 1 && std::holds_alternative<request::Input>(request.what);
  if (!may_be_resent || resends_left_ == 0) return messages_.allow(settings_.messages, now, cost);
  --resends_left_;
  return true;
}

void Limits::allow_resending(Clock::time_point now) {
  resending_until_ = now + std::chrono::seconds(2);
  resends_left_ = settings_.max_unacknowledged_inputs;
}

const char* Limits::begin_call(const request::Call& call) {
  try {
    room::check(call.message);
    value::check_untrusted(call.message.value.bytes);
  } catch (const BadValue&) {
    return reason::bad_message;
  }
  if (open_calls_ == max_open_calls) return reason::too_many_calls;
  ++open_calls_;
  return nullptr;
}

const char* Limits::check_chat(const std::string& line, Clock::time_point now) {
  if (!is_plain_line(line, settings_.max_chat_bytes)) return reason::bad_chat;
  if (is_muted(now)) return reason::muted;
  return chats_.allow(settings_.chats, now) ? nullptr : reason::too_many_chats;
}

}  // namespace troupe::actors
