#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "bots/mock_gateway.hpp"
#include "bots/swarm.hpp"

namespace troupe::bots {

using namespace std::chrono_literals;
using Peer = MockGateway::Peer;

/// Plays a swarm against a mock gateway on another thread.
class SwarmTest : public testing::Test {
 protected:
  SwarmTest() {
    options.gateways = {gateway.address()};
    options.prefix = "bot";
    options.workload = parse_workload("casts", R"({"groups": [{"blueprint": "town",
        "actions": [{"do": "cast", "per_second": 50, "times": 10}]}]})");
    options.interrupted = [this] { return seen_enough.load(); };
  }

  /// Runs until the mock has had a message after which `enough` holds: by default, all ten casts.
  RunResult run(std::function<bool(Request)> enough = {}) {
    if (!enough)
      enough = [&](Request) { return std::ssize(gateway.inputs) >= 10 * options.sessions; };
    gateway.intercept = [&](Peer& peer, Request request) {
      if (enough(request)) seen_enough = true;
      return misbehave(peer, request);
    };
    const std::jthread server([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) loop.run_for(5ms);
    });
    return run_swarm(options);
  }

  /// Replaces the answer to the input of that number.
  void at_input(std::uint32_t number, const std::function<void(Peer&)>& answer) {
    misbehave = [=](Peer& peer, Request request) {
      const bool is_it = request.isInput() && request.getInput().getNumber() == number;
      if (is_it) answer(peer);
      return is_it;
    };
  }

  boost::asio::io_context loop;
  MockGateway gateway{loop};
  RunOptions options;
  std::function<bool(Peer&, Request)> misbehave = [](Peer&, Request) { return false; };
  std::atomic<bool> seen_enough = false;
};

}  // namespace troupe::bots
