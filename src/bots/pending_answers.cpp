#include "bots/pending_answers.hpp"

#include <utility>

namespace troupe::bots {

bool PendingAnswers::resolve(const Answer& answer) {
  const bool is_awaited = answer.input != 0 ? std::erase(inputs_, answer.input) > 0
                                            : std::erase(requests_, answer.request) > 0;
  if (is_awaited) deliver_(answer);
  return is_awaited;
}

void PendingAnswers::resolve_messages(std::uint32_t through, const std::string& refusal) {
  while (!inputs_.empty() && inputs_.front() <= through) {
    resolve({.input = inputs_.front(), .refusal = refusal});
  }
}

void PendingAnswers::refuse_calls(const std::string& refusal) {
  for (const std::uint32_t request : std::exchange(requests_, {})) {
    deliver_({.request = request, .refusal = refusal});
  }
}

}  // namespace troupe::bots
