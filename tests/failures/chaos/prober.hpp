#pragma once

#include "failures/chaos/script_bot.hpp"

namespace troupe::harness {

/// As in tests/fixtures/chaos/probes.lua.
inline constexpr int relay_services = 12;

inline std::string relay_address(int number) {
  return "relay/" + std::to_string(number);
}

/// Keeps one room open for the whole run, so that its probes can be counted. Meanwhile it calls
/// services that count its calls, and checks their answers.
class Prober final : public ScriptBot {
 public:
  Prober(Setup setup, std::string blueprint)
      : ScriptBot(std::move(setup)), home_(std::move(blueprint)) {}

  bool is_seated() const { return !blueprint().empty(); }
  void stop() { is_stopped_ = true; }
  bool has_stopped() const { return is_stopped_ && !is_calling_; }

  /// Asks a service, or without an address its room, until it has an answer.
  Json ask(const std::string& address, const std::string& name);
  /// `count` is how many of this bot's calls the service says that it has run.
  void check_calls(const std::string& address, std::int64_t count);

 private:
  struct Calls {
    std::int64_t answered = 0;
    std::int64_t in_doubt = 0;
    std::int64_t last_count = 0;
  };

  void act() override;
  void take_result(const std::string& address, const Result& result);

  std::string home_;
  std::map<std::string, Calls> calls_by_address_;
  bool is_calling_ = false;
  bool is_stopped_ = false;
};

}  // namespace troupe::harness
