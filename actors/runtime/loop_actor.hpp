#pragma once

#include <spdlog/spdlog.h>

#include <boost/asio/steady_timer.hpp>
#include <caf/actor_system.hpp>
#include <caf/send.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <cstdlib>

#include "actors/runtime/caf_internals.hpp"
#include "actors/runtime/context.hpp"

namespace troupe::actors {

/// Sends a message. It does not compile unless the receiver's interface has that message.
template <class Handle, class Message>
void tell(const Handle& receiver, Message message) {
  caf::anon_send(receiver, std::move(message));
}

/// The base of a typed actor that runs on a Loop. `Self` must have a handler `on` for each message
/// of its interface. It may have a `start`, which runs on the loop before the first message.
template <class Self, class Interface>
class LoopActor;

template <class Self, class... Messages>
class LoopActor<Self, caf::typed_actor<ReactionTo<Messages>...>>
    : public PinnedActor<typename Accepting<Messages...>::base> {
 public:
  using Handle = Accepting<Messages...>;
  using Base = PinnedActor<typename Handle::base>;

  LoopActor(caf::actor_config& config, Loop& loop, const Context& node)
      : Base(config, loop), node_(node) {}

  void enqueue(caf::mailbox_element_ptr message, caf::execution_unit* sender) override {
    if (!(try_direct<Messages>(message) || ...)) Base::enqueue(std::move(message), sender);
  }

  void start() {}

 protected:
  Handle handle() { return caf::actor_cast<Handle>(this); }
  Loop& loop() const { return static_cast<Loop&>(this->executor()); }
  const Context& node() const { return node_; }
  const Settings& settings() const { return node_.settings; }

  typename Handle::behavior_type make_behavior() override {
    // An exception ends the whole node, because other nodes then take over its rooms. A node that
    // lost only one of its actors would keep its rooms and fail to serve them.
    this->set_exception_handler([](std::exception_ptr& error) -> caf::error {
      try {
        std::rethrow_exception(error);
      } catch (const std::exception& cause) {
        fmt::print(stderr, "troupe: an actor has failed: {}\n", cause.what());
      }
      std::abort();
    });
    Self* const self = static_cast<Self*>(this);
    self->start();
    return {[self](Messages& message) { self->on(message); }...};
  }

 private:
  /// Returns true if the message is a `Message` that has skipped the mailbox. See is_direct.
  template <class Message>
  bool try_direct(caf::mailbox_element_ptr& message) {
    if constexpr (is_direct<Message>) {
      const auto handler = [](caf::scheduled_actor& actor, caf::type_erased_tuple& content) {
        static_cast<Self&>(actor).on(content.get_mutable_as<Message>(0));
      };
      return message->content().match_element<Message>(0) &&
             this->try_skip_mailbox(message, handler);
    }
    return false;
  }

  const Context& node_;
};

template <class Actor, class... Arguments>
typename Actor::Handle spawn_on(Loop& loop, const Context& node, Arguments&&... arguments) {
  return loop.system().spawn<Actor>(loop, node, std::forward<Arguments>(arguments)...);
}

/// An actor's timer. Use it only on the actor's loop.
class AlarmClock {
 public:
  explicit AlarmClock(Loop& loop) : timer_(loop.io()) {}

  /// Sends the actor an Alarm at `time` or before. If an earlier Alarm is set already, only that
  /// one comes, so its handler must check what is due and set the clock again.
  void ring_by(Clock::time_point time, Accepting<Alarm> actor) {
    if (is_set_ && timer_.expiry() <= time) return;
    is_set_ = true;
    timer_.expires_at(time);
    timer_.async_wait([this, actor = std::move(actor)](boost::system::error_code cancelled) {
      if (cancelled) return;
      is_set_ = false;
      tell(actor, Alarm{});
    });
  }

  void cancel() { timer_.cancel(); }

 private:
  boost::asio::basic_waitable_timer<Clock, boost::asio::wait_traits<Clock>,
                                    boost::asio::io_context::executor_type>
      timer_;
  bool is_set_ = false;
};

}  // namespace troupe::actors
