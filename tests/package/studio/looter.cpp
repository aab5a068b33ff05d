// Kills the cave's first rat and waits. Once the room has moved, it picks up what the rat dropped,
// twice. It prints what it sees, until the gems are paid.
#include <boost/asio/io_context.hpp>
#include <iostream>
#include <troupe/battle.hpp>
#include <troupe/client.hpp>
#include <troupe/world.hpp>

#include "loot.capnp.h"

using namespace troupe;

struct Looter final : bots::Client::Listener {
  void on_message(wire::ServerMessage::Reader message) override {
    if (message.isWelcome()) client.join("cave");
    if (message.isSnapshot()) see(message.getSnapshot().getBody().getAs<wire::world::Snapshot>());
    if (message.isRefusal()) std::cout << message.getRefusal().getReason().cStr() << std::endl;
    if (message.isFrame()) {
      const auto news = message.getFrame().getBody().getAs<wire::world::Frame>().getExtension();
      for (const auto drop : news.getAs<loot::wire::Frame>().getDropped()) {
        std::cout << "dropped " << drop.getGems() << std::endl;
      }
    }
    if (message.isReward()) is_paid = true;
  }

  void on_disconnect(const bots::Ending& /*ending*/) override {}
  void on_end(const bots::Ending& ending) override { throw std::runtime_error(ending.reason); }

  void see(wire::world::Snapshot::Reader snapshot) {
    const auto drops = snapshot.getExtension().getAs<loot::wire::Snapshot>().getDrops();
    if (drops.size() > 0) {
      for (int i = 0; i < 2; ++i) {
        play([&](auto input) {
          input.initExtension().template initAs<loot::wire::Input>().setPickUp(drops[0].getId());
        });
      }
      return;
    }
    play([](auto input) { input.setMove(wire::Direction::RIGHT); });
    play([](auto input) {
      input.initCast().setSkill(1);
      input.getCast().setTarget(bits_of(make_id(ObjectType::monster, 1)));
    });
  }

  void play(const std::function<void(wire::world::Input::Builder)>& fill) {
    client.play([&](capnp::AnyPointer::Builder body) { fill(body.initAs<wire::world::Input>()); });
  }

  boost::asio::io_context loop;
  bots::Client client{
      loop, {.gateways = {{"127.0.0.1", 7700}}, .guest = "ann"}, *this, bots::Clock::now()};
  bool is_paid = false;
};

int main() {
  Looter looter;
  while (!looter.is_paid) {
    looter.loop.restart();
    looter.loop.run_for(std::chrono::milliseconds(100));
    looter.client.update(bots::Clock::now());
  }
}
