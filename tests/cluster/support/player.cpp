#include "cluster/support/player.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "troupe/client.hpp"
#include "troupe/grid.hpp"

namespace troupe::harness {

/// Updates a client while the test waits.
class Player::Updater {
 public:
  explicit Updater(bots::Client& client) : client_(client) { update_later(); }

 private:
  void update_later() {
    timer_.expires_after(20ms);
    timer_.async_wait([this, alive = std::weak_ptr(alive_)](boost::system::error_code) {
      if (alive.expired()) return;
      client_.update(Clock::now());
      update_later();
    });
  }

  bots::Client& client_;
  boost::asio::steady_timer timer_{loop()};
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

Player::Player(bots::ClientOptions options)
    : client_(loop(), std::move(options), *this, Clock::now()),
      updater_(std::make_unique<Updater>(client_)) {}

Player::Player(const bots::Gateway& gateway, const std::string& name)
    : Player({.gateways = {gateway}, .guest = name}) {
  wait_until_online();
}

Player::~Player() = default;

const world::Mirror::Creature& Player::self() const {
  if (kind_ != "world" || world_.self() == nullptr) throw std::runtime_error("not in a world");
  return *world_.self();
}

wire::Welcome::Reader Player::welcome() const {
  return inbox_.all(Message::WELCOME).at(inbox_.count(Message::WELCOME) - 1).getWelcome();
}

wire::Joined::Reader Player::joined() const {
  return inbox_.all(Message::JOINED).at(inbox_.count(Message::JOINED) - 1).getJoined();
}

wire::Joined::Reader Player::join(const std::string& name, const std::string& blueprint) {
  return enter(client_.join(name, blueprint));
}

wire::Joined::Reader Player::join(std::uint64_t room) {
  return enter(client_.join(room));
}

wire::Joined::Reader Player::create(const std::string& name, const std::string& blueprint) {
  return enter(client_.create(name, blueprint));
}

wire::Joined::Reader Player::enter(std::uint32_t request) {
  wait_for("an answer to a join", [&] { return !client_.busy(); });
  const Message::Reader answer = inbox_.answer_to(request);
  if (!answer.isJoined()) throw std::runtime_error("could not enter: " + reason_of(answer));
  wait_until_in_room();
  return answer.getJoined();
}

void Player::leave() {
  const Message::Reader answer = inbox_.answer_to(client_.leave());
  if (!answer.isLeft()) throw std::runtime_error("could not leave: " + reason_of(answer));
}

std::uint32_t Player::move(grid::Direction direction) {
  return client_.play([&](capnp::AnyPointer::Builder body) {
    body.initAs<wire::world::Input>().setMove(room::to_wire(direction));
  });
}

std::uint32_t Player::cast(combat::SkillId skill, ObjectId target) {
  return client_.play([&](capnp::AnyPointer::Builder body) {
    auto cast = body.initAs<wire::world::Input>().initCast();
    cast.setSkill(skill);
    cast.setTarget(bits_of(target));
  });
}

std::uint32_t Player::deploy(grid::Cell cell) {
  return client_.play([&](capnp::AnyPointer::Builder body) {
    auto deploy = body.initAs<wire::battle::Input>().initDeploy();
    deploy.setX(cell.x);
    deploy.setY(cell.y);
  });
}

std::string Player::refusal_of(std::uint32_t input) {
  if (input == 0) throw std::runtime_error("the input was not sent");
  std::string reason;
  wait_for("an input's acknowledgement", [&] {
    for (const auto message : inbox_.all(Message::REFUSAL)) {
      if (message.getRefusal().getInput() == input) reason = reason_of(message);
    }
    return !reason.empty() || acknowledged_ >= input;
  });
  return reason;
}

void Player::step_toward(grid::Cell goal) {
  const grid::Cell from = self().cell;
  grid::Map map = bots::map_of(world_.terrain());
  for (const auto& [handle, creature] : world_.creatures()) {
    if (creature.is_alive() && creature.cell != from && creature.cell != goal)
      map.set_wall(creature.cell);
  }
  const auto path = grid::PathFinder().find(map, from, goal);
  if (!path || from == goal) return;
  const std::uint64_t room = client_.room();
  const std::uint32_t input = move(grid::facing_toward(from, path->first_step));
  wait_for("a step", [&] { return acknowledged_ >= input || client_.room() != room; });
  // A move that came early is acknowledged before it is made, so let the mover's wait run out.
  pass_time(bots::from_seconds(1 / world_.own().speed));
}

void Player::wait_until_online() {
  wait_for("a welcome", [&] { return client_.online() || ending_; });
  if (ending_) throw std::runtime_error("login ended: " + ending_->reason + " " + ending_->detail);
}

void Player::wait_until_in_room() {
  wait_until_online();
  wait_for("a view of the room", [&] { return sees_room_; });
}

void Player::wait_until_acknowledged() {
  wait_for("all acknowledgements", [&] { return client_.unacknowledged() == 0; });
}

bots::Ending Player::wait_until_ended(TimeSpan timeout) {
  wait_for("the end of the login", [&] { return ending_.has_value(); }, timeout);
  return *ending_;
}

bool Player::mirror_is_true() {
  wait_until_in_room();
  snapshot_matched_.reset();
  client_.resync();
  wait_for("a snapshot", [&] { return snapshot_matched_.has_value(); });
  return *snapshot_matched_;
}

void Player::on_message(Message::Reader message) {
  inbox_.add(message);
  show_script(message);
  if (message.isJoined() || message.isLeft()) sees_room_ = false;
  if (message.isAck()) {
    acknowledged_ = message.getAck();
    sees_room_ = client_.room() != 0;
  }
  if (kind_ == "world") {
    show<wire::world::Scene, wire::world::Snapshot, wire::world::Frame>(world_, message);
  } else if (kind_ == "battle") {
    show<wire::battle::Scene, wire::battle::Snapshot, wire::battle::Frame>(battle_, message);
  }
}

template <class Scene, class Snapshot, class Frame>
void Player::show(auto& mirror, Message::Reader message) {
  if (message.isScene()) {
    mirror.apply_scene(message.getScene().getBody().getAs<Scene>());
  } else if (message.isSnapshot()) {
    const auto snapshot = message.getSnapshot().getBody().getAs<Snapshot>();
    if (!mirror.matches(tick_, snapshot)) snapshot_matched_ = false;
    mirror.apply_snapshot(tick_, snapshot);
  } else if (message.isFrame()) {
    mirror.apply_frame(tick_, message.getFrame().getBody().getAs<Frame>());
  }
}

void Player::on_disconnect(const bots::Ending& /*ending*/) {
  ++disconnects_;
  sees_room_ = false;
}

}  // namespace troupe::harness
