#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "actors/runtime/loop_actor.hpp"

namespace troupe::test {

/// Carries messages from the loop's thread to the test's.
template <class Message>
class Tray {
 public:
  void put(Message message) {
    const std::lock_guard lock(mutex_);
    messages_.push_back(std::move(message));
    is_filled_.notify_one();
  }

  Message take() {
    std::unique_lock lock(mutex_);
    if (!is_filled_.wait_for(lock, std::chrono::seconds(10), [&] { return !messages_.empty(); }))
      throw std::runtime_error("the actor is silent");
    Message message = std::move(messages_.front());
    messages_.pop_front();
    return message;
  }

 private:
  std::mutex mutex_;
  std::condition_variable is_filled_;
  std::deque<Message> messages_;
};

/// Takes the place of any actor. It puts one type of message into a tray, and drops the others.
template <class Interface, class Wanted>
class StandIn final : public actors::LoopActor<StandIn<Interface, Wanted>, Interface> {
 public:
  StandIn(caf::actor_config& config, actors::Loop& loop, const actors::Context& node,
          Tray<Wanted>* tray)
      : StandIn::LoopActor(config, loop, node), tray_(tray) {}

  void on(Wanted& message) { tray_->put(std::move(message)); }
  void on(const auto& /*other*/) {}

 private:
  Tray<Wanted>* tray_;
};

}  // namespace troupe::test
