#pragma once

#include <memory>
#include <optional>
#include <string>

#include "battle/mirror.hpp"
#include "bots/client.hpp"
#include "cluster/support/inbox.hpp"
#include "world/mirror.hpp"

namespace troupe::harness {

/// A player on the real client, which resumes by itself. Its waiting functions throw on a timeout.
/// Destroying it closes its socket without leaving.
class Player final : private bots::Client::Listener {
 public:
  /// Logs in as a guest, and waits for the welcome.
  Player(const bots::Gateway& gateway, const std::string& name);
  /// Does not wait.
  explicit Player(bots::ClientOptions options);
  ~Player();

  bots::Client& client() { return client_; }
  Inbox& inbox() { return inbox_; }
  ObjectId id() const { return ObjectId{client_.player()}; }
  const world::Mirror& world() const { return world_; }
  const battle::Mirror& battle() const { return battle_; }
  /// The player's own creature. Throws outside a world.
  const world::Mirror::Creature& self() const;
  /// The latest of each.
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

  void wait_until_online();
  /// Until it is online and has the snapshot and the acknowledgement that follow `joined`.
  void wait_until_in_room();
  void wait_until_acknowledged();
  bots::Ending wait_until_ended(Span timeout = default_timeout);

  /// Asks for a snapshot, and says whether the frames had led to it.
  bool mirror_is_true();

 private:
  class Pulse;

  void on_message(Message::Reader message) override;
  void on_disconnect(const bots::Ending& ending) override;
  void on_end(const bots::Ending& ending) override { ending_ = ending; }
  template <class Scene, class Snapshot, class Frame>
  void show(auto& mirror, Message::Reader message);
  wire::Joined::Reader enter(std::uint32_t request);

  Inbox inbox_;
  world::Mirror world_;
  battle::Mirror battle_;
  std::string kind_;
  std::uint64_t tick_ = 0;
  std::uint32_t acknowledged_ = 0;
  bool sees_room_ = false;
  std::optional<bool> snapshot_matched_;
  int disconnects_ = 0;
  std::optional<bots::Ending> ending_;
  bots::Client client_;
  std::unique_ptr<Pulse> pulse_;
};

}  // namespace troupe::harness
