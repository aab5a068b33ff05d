#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "troupe/client.hpp"

namespace troupe::bots {

/// The messages and calls that are waiting for their results. It delivers one result for each, and
/// drops any further one.
class PendingAnswers {
 public:
  /// `deliver` may add more messages and calls.
  explicit PendingAnswers(std::function<void(const Answer&)> deliver)
      : deliver_(std::move(deliver)) {}

  /// Inputs must be added in the order of their sequence numbers.
  void add_message(std::uint32_t input) { inputs_.push_back(input); }
  void add_call(std::uint32_t request) { requests_.push_back(request); }

  /// Delivers the answer, if a message or call is waiting for it. Returns whether one was.
  bool resolve(const Answer& answer);
  /// Resolves the messages up to this sequence number: with the refusal, or with nil if that is
  /// empty.
  void resolve_messages(std::uint32_t through, const std::string& refusal);
  void refuse_calls(const std::string& refusal);

 private:
  std::function<void(const Answer&)> deliver_;
  std::vector<std::uint32_t> inputs_;
  std::vector<std::uint32_t> requests_;
};

}  // namespace troupe::bots
