#pragma once

#include <boost/asio/steady_timer.hpp>
#include <nlohmann/json.hpp>

#include "cluster/support/player.hpp"
#include "failures/chaos/findings.hpp"
#include "troupe/client.hpp"
#include "troupe/core.hpp"

namespace troupe::harness {

/// A player that acts on a timer and never waits, so many can play while a fault is caused. It
/// reports a lost login, a lost seat and a script's error as faults.
class ScriptBot : private bots::Client::Listener {
 public:
  struct Setup {
    Testbed& bed;
    Findings& findings;
    std::string name;
    std::uint64_t seed = 0;
  };
  using OnResult = std::function<void(const Result&)>;

  explicit ScriptBot(Setup setup);
  virtual ~ScriptBot() = default;

  const std::string& name() const { return name_; }
  /// These two drop the message if it cannot be sent now, and say whether it was.
  bool send(const std::string& name, const Json& value = {}, OnResult on_result = {});
  bool call(const std::string& address, const std::string& name, const Json& value = {},
            OnResult on_result = {});

 protected:
  /// Runs about eight times a second, while the bot is online and no request is under way.
  virtual void act() = 0;
  virtual void see(Message::Reader /*message*/) {}

  /// Closes the connection, and logs in to another account. Only `act` may call it.
  void log_in_as(std::string name);
  void fault(const std::string& what);
  void note(const std::string& part) { ++findings_.played[part]; }
  /// Notes the part of the game unless the message is refused.
  OnResult noting(const std::string& part);
  bool one_in(std::uint32_t chances) { return random_.below(chances) == 0; }
  const auto& any_of(const auto& choices) { return choices[random_.below(choices.size())]; }

  bots::Client& client() { return *client_; }
  Findings& findings() { return findings_; }
  Random& random() { return random_; }
  /// That of the room that the bot sees, or empty.
  const std::string& blueprint() const { return blueprint_; }
  const Json& state() const { return script_.state(); }
  const Json& view() const { return script_.view(); }

 private:
  void schedule_next_action();
  void on_message(Message::Reader message) override;
  void on_disconnect(const bots::Ending& /*ending*/) override { blueprint_.clear(); }
  void on_end(const bots::Ending& ending) override;
  void on_answer(const bots::Answer& answer) override;

  Testbed& bed_;
  Findings& findings_;
  std::string name_;
  Random random_;
  std::optional<bots::Client> client_;
  std::map<std::uint32_t, OnResult> sends_;
  std::map<std::uint32_t, OnResult> calls_;
  bots::ScriptMirror script_;
  std::string joined_blueprint_;
  std::string blueprint_;
  boost::asio::steady_timer timer_{loop()};
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

}  // namespace troupe::harness
