#include "actors/session/limits.hpp"

#include "core/reason.hpp"
#include "core/text.hpp"

namespace troupe::actors {

bool Limits::allow(const request::Request& request, Clock::time_point now) {
  // A list or a snapshot costs the node as much as this many inputs.
  constexpr int cost_of_a_large_answer = 10;
  const bool is_costly = std::holds_alternative<request::ListRooms>(request.what) ||
                         std::holds_alternative<request::Resync>(request.what);
  return messages_.allow(settings_.messages, now, is_costly ? cost_of_a_large_answer : 1);
}

const char* Limits::refusal_of(const std::string& line, Clock::time_point now) {
  if (!is_plain_line(line, settings_.max_chat_bytes)) return reason::bad_chat;
  if (now < muted_until_) return reason::muted;
  return chats_.allow(settings_.chats, now) ? nullptr : reason::too_many_chats;
}

}  // namespace troupe::actors
