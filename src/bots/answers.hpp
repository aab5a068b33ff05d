#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "troupe/value.hpp"

namespace troupe::bots {

/// The result of a message to the room, or of a call to a service.
struct Answer {
  /// The refusal of a message or call that may have run, but whose answer will never come.
  static constexpr const char* lost = "answerLost";

  std::uint32_t input = 0;    ///< What `Client::send` returned, or 0 for a call.
  std::uint32_t request = 0;  ///< What `Client::call` returned, or 0 for a message.
  Value value;
  std::string refusal;  ///< Empty unless the game or the server refused it.
};

/// The messages and calls that await their results. It gives each result once, and drops those
/// that nothing awaits.
class PendingAnswers {
 public:
  /// `deliver` may add more messages and calls.
  explicit PendingAnswers(std::function<void(const Answer&)> deliver)
      : deliver_(std::move(deliver)) {}

  /// Numbers rise.
  void add_message(std::uint32_t input) { inputs_.push_back(input); }
  void add_call(std::uint32_t request) { requests_.push_back(request); }

  /// Returns whether it was awaited.
  bool resolve(const Answer& answer);
  /// Resolves the messages up to this number with nil, or with the refusal if it is not empty.
  void resolve_messages(std::uint32_t through, const std::string& refusal);
  void refuse_calls(const std::string& refusal);

 private:
  std::function<void(const Answer&)> deliver_;
  std::vector<std::uint32_t> inputs_;
  std::vector<std::uint32_t> requests_;
};

}  // namespace troupe::bots
