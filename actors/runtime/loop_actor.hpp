#pragma once

#include <spdlog/spdlog.h>

#include <boost/asio/steady_timer.hpp>
#include <caf/actor_system.hpp>
#include <caf/send.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <cstdlib>

#include "actors/runtime/context.hpp"
#include "actors/runtime/thread_sanitizer.hpp"

namespace troupe::actors {

/// Sends a message. It does not compile unless the receiver's interface has that message.
template <class Handle, class Message>
void tell(const Handle& receiver, Message message) {
  caf::anon_send(receiver, std::move(message));
}

/// The base of a typed actor that runs on a Loop. `Self` has an `on` for each message of its
/// interface, and may have a `start`, which runs on the loop before the first of them.
/// An interface lists its two most frequent messages first, and handling those never quits.
template <class Self, class Interface>
class LoopActor;

template <class Self, class... Messages>
class LoopActor<
    Self,
    caf::typed_actor<caf::typed_mpi<caf::detail::type_list<Messages>, caf::output_tuple<void>>...>>
    : public Accepting<Messages...>::base {
 public:
  using Handle = Accepting<Messages...>;
  using Base = typename Handle::base;

  LoopActor(caf::actor_config& config, Loop& loop, const Context& node)
      : Base(config), loop_(loop), node_(node) {}

  void enqueue(caf::mailbox_element_ptr message, caf::execution_unit*) override {
    if (loop_.is_current() && this->mailbox().blocked()) {
      loop_.hand_over(*this, std::move(message), take_handed_over);
    } else {
      Loop* const loop = &loop_;  // The release must follow each use of the actor here.
      thread_sanitizer::release(this->ctrl());
      Base::enqueue(std::move(message), loop);
    }
  }

  void launch(caf::execution_unit*, bool lazy, bool hide) override {
    Base::launch(&loop_, lazy, hide);
  }

  void on_destroy() override {
    thread_sanitizer::acquire(this->ctrl());
    Base::on_destroy();
  }

  void start() {}

 protected:
  Handle handle() { return caf::actor_cast<Handle>(this); }
  Loop& loop() const { return loop_; }
  const Context& node() const { return node_; }
  const Settings& settings() const { return node_.settings; }

  typename Handle::behavior_type make_behavior() override {
    // A node that lost one of its actors would limp on. One that dies is taken over.
    this->set_exception_handler([](std::exception_ptr& error) -> caf::error {
      try {
        std::rethrow_exception(error);
      } catch (const std::exception& cause) {
        fmt::print(stderr, "troupe: an actor has failed: {}\n", cause.what());
      }
      std::abort();
    });
    static_cast<Self*>(this)->start();
    // A behaviour takes half a kilobyte, so all actors of a class share one.
    static const typename Handle::behavior_type shared{
        [](Messages& message) { consumer->on(message); }...};
    return shared;
  }

  caf::invoke_message_result consume(caf::mailbox_element& message) override {
    thread_sanitizer::acquire(this->ctrl());
    consumer = static_cast<Self*>(this);
    return Base::consume(message);
  }

 private:
  // CAF's dispatch reads much of the actor, which by each tick has left the cache.
  static void take_handed_over(caf::scheduled_actor& actor, caf::mailbox_element& message,
                               caf::execution_unit* context) {
    auto& self = static_cast<Self&>(actor);
    if (!take_if<0>(self, message.content()) && !take_if<1>(self, message.content()))
      actor.activate(context, message);
  }

  template <std::size_t Index>
  static bool take_if(Self& self, caf::type_erased_tuple& content) {
    using Message = std::tuple_element_t<Index, std::tuple<Messages...>>;
    if (!content.match_element<Message>(0)) return false;
    self.on(content.get_mutable_as<Message>(0));
    return true;
  }

  static inline thread_local Self* consumer = nullptr;

  Loop& loop_;
  const Context& node_;
};

template <class Actor, class... Arguments>
typename Actor::Handle spawn_on(Loop& loop, const Context& node, Arguments&&... arguments) {
  return loop.system().spawn<Actor>(loop, node, std::forward<Arguments>(arguments)...);
}

/// Sends an actor an Alarm at the earliest time asked for. Use it only on the actor's loop.
class AlarmClock {
 public:
  explicit AlarmClock(Loop& loop) : timer_(loop.io()) {}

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
