#pragma once

#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "cluster/support/inbox.hpp"
#include "troupe/battle_mirror.hpp"
#include "troupe/client.hpp"
#include "troupe/world_mirror.hpp"

namespace troupe::harness {

/// The answer to a message or a call.
struct Result {
  nlohmann::json value;
  std::string refusal;  ///< Empty unless it was refused.
};

/// A player on the real client, which resumes by itself. Its waiting functions throw on a timeout.
/// Destroying it closes its socket without leaving.
class Player : private bots::Client::Listener {
 public:
  /// Logs in as a guest, and waits for the welcome.
  Player(const bots::Gateway& gateway, const std::string& name);
  /// Does not wait.
  explicit Player(bots::ClientOptions options);
  virtual ~Player();

  bots::Client& client() { return client_; }
  Inbox& inbox() { return inbox_; }
  ObjectId id() const { return ObjectId{client_.player()}; }
  const world::Mirror& world() const { return world_; }
  const battle::Mirror& battle() const { return battle_; }
  /// The script's shared state and this player's view. They remain after the player has left.
  const nlohmann::json& state() const { return script_.state(); }
  const nlohmann::json& view() const { return script_.view(); }
  /// The player's own creature. Throws outside a world.
  const world::Mirror::Creature& self() const;
  /// These return the latest message of their kind.
  wire::Welcome::Reader welcome() const;
  wire::Joined::Reader joined() const;
  std::uint64_t tick() const { return tick_; }
  int disconnects() const { return disconnects_; }

  /// These wait until the player sees the room, and throw if it is refused.
  wire::Joined::Reader join(const std::string& name, const std::string& blueprint = {});
  wire::Joined::Reader join(std::uint64_t room);
  wire::Joined::Reader create(const std::string& name, const std::string& blueprint = {});
  void leave();

  /// Waits for the answer to a request of the client, and gives its `reason_of`.
  std::string outcome_of(std::uint32_t request) { return reason_of(inbox_.answer_to(request)); }

  /// Inputs do not wait. They return their number.
  std::uint32_t move(grid::Direction direction);
  std::uint32_t cast(combat::SkillId skill, ObjectId target = {});
  std::uint32_t deploy(grid::Cell cell);
  /// Waits until the input is acknowledged or refused. Gives the refusal's reason, or "".
  std::string refusal_of(std::uint32_t input);
  /// Takes one step toward a cell, round walls and creatures, if there is a way, and waits for it.
  void step_toward(grid::Cell goal);

  /// Sends a message to the room's script and gives its answer. Throws if it is refused.
  nlohmann::json send(const std::string& name, const nlohmann::json& value = {});
  /// The same for a service.
  nlohmann::json call(const std::string& address, const std::string& name,
                      const nlohmann::json& value = {});
  /// These two return a refusal instead of throwing.
  Result try_send(const std::string& name, const nlohmann::json& value = {});
  Result try_call(const std::string& address, const std::string& name,
                  const nlohmann::json& value = {});
  /// These two do not wait. They return the number for `result_of_send` or `result_of_call`.
  std::uint32_t start_send(const std::string& name, const nlohmann::json& value = {});
  std::uint32_t start_call(const std::string& address, const std::string& name,
                           const nlohmann::json& value = {});
  Result result_of_send(std::uint32_t input) { return wait_for_result(send_results_, input); }
  Result result_of_call(std::uint32_t request) { return wait_for_result(call_results_, request); }

  /// The values of the messages of this name so far, from the room or from elsewhere.
  std::vector<nlohmann::json> messages(const std::string& name) const;
  /// Waits for the first of them that it has not yet returned.
  nlohmann::json next_message(const std::string& name);

  void wait_until_online();
  /// Until it is online and has the snapshot and the acknowledgement that follow `joined`.
  void wait_until_in_room();
  void wait_until_acknowledged();
  bots::Ending wait_until_ended(TimeSpan timeout = default_timeout);

  /// Asks for a snapshot, and returns whether it equals the mirror that the frames have built.
  bool mirror_is_true();

 private:
  class Updater;

  void on_message(Message::Reader message) override;
  void on_disconnect(const bots::Ending& ending) override;
  void on_end(const bots::Ending& ending) override { ending_ = ending; }
  void on_answer(const bots::Answer& answer) override;
  void show_script(Message::Reader message);
  static Result wait_for_result(const std::map<std::uint32_t, Result>& results,
                                std::uint32_t number);
  template <class Scene, class Snapshot, class Frame>
  void show(auto& mirror, Message::Reader message);
  wire::Joined::Reader enter(std::uint32_t request);

  Inbox inbox_;
  world::Mirror world_;
  battle::Mirror battle_;
  bots::ScriptMirror script_;
  std::map<std::uint32_t, Result> send_results_;
  std::map<std::uint32_t, Result> call_results_;
  std::map<std::string, std::size_t> messages_read_;
  std::string kind_;
  std::uint64_t tick_ = 0;
  std::uint32_t acknowledged_ = 0;
  bool sees_room_ = false;
  std::optional<bool> snapshot_matched_;
  int disconnects_ = 0;
  std::optional<bots::Ending> ending_;
  bots::Client client_;
  std::unique_ptr<Updater> updater_;
};

}  // namespace troupe::harness
