// Plays one round as a guest, and prints each change of its score.
#include <boost/asio/io_context.hpp>
#include <iostream>
#include <troupe/client.hpp>
#include <troupe/kind.hpp>

#include "hill.capnp.h"

using namespace troupe;

class Bot final : bots::Client::Listener {
 public:
  explicit Bot(bots::ClientOptions options)
      : client_(loop_, std::move(options), *this, bots::Clock::now()) {}

  int run() {
    while (!exit_code_) {
      loop_.restart();
      loop_.run_for(std::chrono::milliseconds(100));
      client_.update(bots::Clock::now());
    }
    return *exit_code_;
  }

 private:
  void on_message(wire::ServerMessage::Reader message) override {
    if (message.isWelcome() && message.getWelcome().getRoom() == 0) client_.join("hill");
    if (message.isJoined()) std::cout << "on " << message.getJoined().getNode().cStr() << std::endl;
    if (message.isScene()) see(message.getScene().getBody().getAs<hill::wire::Scene>());
    if (message.isFrame()) see(message.getFrame().getBody().getAs<hill::wire::Board>());
    if (message.isRefusal() && message.getRequest() != 0)
      on_end({message.getRefusal().getReason()});
    if (message.isLeft() && !exit_code_) on_end({message.getLeft().getReason()});
    if (!message.isSettlement()) return;
    std::cout << message.getSettlement().getResult().cStr() << std::endl;
    exit_code_ = 0;
  }

  void on_disconnect(const bots::Ending& /*ending*/) override {}

  void on_end(const bots::Ending& ending) override {
    std::cerr << ending.reason << ' ' << ending.detail << '\n';
    exit_code_ = 1;
  }

  void see(hill::wire::Scene::Reader scene) {
    map_ = bots::map_of(room::Terrain(scene.getTerrain()));
    summit_ = {scene.getHillX(), scene.getHillY()};
  }

  void see(hill::wire::Board::Reader board) {
    for (const auto climber : board.getClimbers()) {
      if (climber.getPlayer() != client_.player()) continue;
      if (std::exchange(score_, climber.getScore()) != climber.getScore())
        std::cout << "score " << score_ << std::endl;
      if (client_.unacknowledged() == 0) climb_from({climber.getX(), climber.getY()});
    }
  }

  void climb_from(grid::Cell cell) {
    const auto path = path_finder_.find(*map_, cell, summit_);
    if (!path || cell == summit_) return;
    client_.play([&](capnp::AnyPointer::Builder input) {
      input.initAs<hill::wire::Input>().setStep(
          room::to_wire(facing_toward(cell, path->first_step)));
    });
  }

  boost::asio::io_context loop_;
  bots::Client client_;
  std::optional<grid::Map> map_;
  grid::Cell summit_;
  grid::PathFinder path_finder_;
  std::uint32_t score_ = 0;
  std::optional<int> exit_code_;
};

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: hill_bot HOST:PORT NAME");
  return Bot({.gateways = bots::parse_gateways(argv[1]), .guest = argv[2]}).run();
} catch (const std::invalid_argument& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
