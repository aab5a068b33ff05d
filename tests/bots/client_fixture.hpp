#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bots/mock_gateway.hpp"
#include "troupe/client.hpp"

namespace troupe::bots {

using namespace std::chrono_literals;

/// A client and two mock gateways on one thread. The test sets the client's time, so no test waits
/// for a timeout.
class ClientTest : public testing::Test, protected Client::Listener {
 protected:
  void on_message(wire::ServerMessage::Reader message) override {
    if (message.isFrame()) frame_epochs.push_back(message.getFrame().getEpoch());
    if (message.isRefusal()) {
      refusals.emplace_back(message.getRefusal().getInput(),
                            message.getRefusal().getReason().cStr());
    }
    acks += message.isAck() ? 1 : 0;
  }
  void on_answer(const Answer& answer) override {
    const std::string value(answer.value.bytes.begin(), answer.value.bytes.end());
    answers.emplace_back(answer.input + answer.request, value + answer.refusal);
  }
  void on_recovery(const Recovery& recovery) override { unknown_inputs = recovery.unknown; }
  void on_disconnect(const Ending& ending) override { disconnects.push_back(ending.reason); }
  void on_end(const Ending& ending) override { end = ending; }

  void start(std::vector<Gateway> gateways) {
    client.emplace(loop, ClientOptions{std::move(gateways), "ann"}, static_cast<Listener&>(*this),
                   now);
  }

  void enter_room() {
    first.others = {first.address(), second.address()};
    start({first.address()});
    run_until([&] { return client->online(); });
    client->join("town");
    run_until([&] { return acks == 1; });
  }

  void run_until(const std::function<bool()>& condition, TimeSpan step = {}) {
    for (const Time deadline = Clock::now() + 10s; !condition(); loop.run_for(1ms)) {
      if (Clock::now() > deadline) throw std::runtime_error("timed out");
      client->update(now += step);
    }
  }

  void play(int count) {
    for (int i = 0; i < count; ++i)
      client->play([](auto body) { body.template initAs<wire::Left>(); });
  }

  void wait_for_acks() {
    run_until([&] { return client->unacknowledged() == 0; }, 10ms);
  }

  /// Waits until the client has read what `first` has sent, and `first` the client's answers.
  void synchronize() {
    const auto refusals_before = refusals.size();
    first.last_peer().send_refusal(0, "marker");
    run_until([&] { return refusals.size() > refusals_before && refusals.back().first == 0; });
    refusals.pop_back();
    const int pings = first.pings;
    client->ping();
    run_until([&] { return first.pings > pings; });
  }

  /// Sends so many messages, which `first` reads and does not answer.
  void send_unanswered(std::size_t count) {
    first.intercept = ignore_inputs;
    const std::size_t before = first.inputs.size();
    for (std::size_t i = 0; i < count; ++i) client->send("step");
    run_until([&] { return first.inputs.size() == before + count; });
  }

  static bool ignore_inputs(MockGateway::Peer& /*peer*/, Request request) {
    return request.isInput();
  }

  boost::asio::io_context loop;
  MockGateway first{loop};
  MockGateway second{loop};
  Time now;
  std::optional<Client> client;
  std::vector<std::uint32_t> frame_epochs;
  std::vector<std::string> disconnects;
  std::vector<std::pair<std::uint32_t, std::string>> refusals;
  std::vector<std::pair<std::uint32_t, std::string>> answers;
  std::vector<std::uint32_t> unknown_inputs;  ///< Those of the last recovery.
  std::optional<Ending> end;
  int acks = 0;
};

}  // namespace troupe::bots
