#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <set>

#include "room/machine.hpp"
#include "script/scenario/accounts.hpp"
#include "value/mirror.hpp"

namespace troupe::script {

/// A scripted room or a service that runs without a node. It stands in for the room's clients, for
/// the accounts, and for the cluster that answers the room's requests.
///
/// Each action runs one tick, and then the further ticks that its transfers, opened rooms and kicks
/// cause.
class OfflineRoom {
 public:
  /// Thrown by an action that is impossible, such as a message from a player who is not in the
  /// room.
  struct WrongAction : std::logic_error {
    using std::logic_error::logic_error;
  };

  using Report = std::function<void(const nlohmann::ordered_json& event)>;

  OfflineRoom(const room::Kind& kind, const room::Origin& origin, Report report);

  void join(const std::string& name);
  void leave(const std::string& name);
  void disconnect(const std::string& name);
  void resume(const std::string& name);
  /// To a service, this is a call.
  void send(const std::string& name, const room::Message& message, bool is_muted);
  void receive(room::InboxItem item);
  void reload();
  void wait(Tick ticks);

  /// While transfers are held, they are neither made nor answered.
  void hold_transfers(bool are_held);

  /// These players cannot come to the rooms that this one opens.
  void set_missing(std::vector<std::string> names) { missing_ = std::move(names); }

  Accounts& accounts() { return accounts_; }
  const room::Machine& machine() const { return machine_; }

  /// The room's lasting state, under the keys that a scenario's `expect` uses. `state` and `views`
  /// are as clients would have built them from their frames.
  nlohmann::json describe();

 private:
  void expect_running() const;
  Accounts::Account& seated_account(const std::string& name);
  void attach(const std::string& name, bool has_entered);
  void submit(room::Input input);
  void run_follow_up_ticks();
  void step();
  void handle_outcome(std::span<const room::Input> inputs, const room::TickOutcome& outcome);
  void carry_out(const room::Consequence& consequence);
  void open_room(const room::OpenRoom& request);
  void answer_transfers();
  void send_balances(const std::string& name);
  void update_mirrors(bool needs_snapshots);

  room::Machine machine_;
  Report report_;
  std::set<ObjectId> disconnected_;  ///< What events_of() keeps between ticks.
  content::SharedBundle next_content_;
  Accounts accounts_;
  std::map<ObjectId, value::Mirror> mirrors_;  ///< ObjectId::none has a spectator's mirror.
  std::vector<room::Input> inputs_;            ///< For the next tick.
  std::vector<room::Transfer> transfers_;
  std::vector<std::string> missing_;
  std::int64_t last_call_ = 0;
  room::RoomId last_room_;
  bool holds_transfers_ = false;
  bool needs_tick_ = false;
  bool is_over_ = false;
  bool has_failed_ = false;
};

}  // namespace troupe::script
