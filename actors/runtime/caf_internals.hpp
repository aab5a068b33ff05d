#pragma once

// All that Troupe needs from below CAF's documented interface: running an actor on a thread of our
// choice. A port to another version of CAF starts here.

#include <caf/actor_system.hpp>
#include <caf/execution_unit.hpp>
#include <caf/mailbox_element.hpp>
#include <caf/replies_to.hpp>
#include <caf/scheduled_actor.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace troupe::actors {

/// CAF orders an actor's messages and its end with atomics, in a library that ThreadSanitizer
/// cannot see into. These state that order, and do nothing in other builds.
namespace thread_sanitizer {
#ifdef __SANITIZE_THREAD__
inline void release(void* actor) {
  __tsan_release(actor);
}
inline void acquire(void* actor) {
  __tsan_acquire(actor);
}
#else
inline void release(void* /*actor*/) {}
inline void acquire(void* /*actor*/) {}
#endif
}  // namespace thread_sanitizer

/// What `caf::reacts_to<Message>` stands for. Clang can deduce `Message` only from this form.
template <class Message>
using ReactionTo = caf::typed_mpi<caf::detail::type_list<Message>, caf::output_tuple<void>>;

/// A thread that runs actors in place of CAF's scheduler.
class Executor : public caf::execution_unit {
 public:
  using Handler = void (*)(caf::scheduled_actor&, caf::type_erased_tuple& message);

  /// An actor that has messages in its mailbox, or one message that has skipped the mailbox. The
  /// job keeps the actor alive until run() has finished with it.
  struct Job {
    caf::scheduled_actor* actor = nullptr;
    caf::mailbox_element_ptr message;
    Handler handler = nullptr;
  };

  explicit Executor(caf::actor_system& system) : execution_unit(&system), scheduler_(&system) {}

  /// Whether the caller is on this executor's thread.
  virtual bool is_current() const = 0;

  /// Queues the job for this executor's thread. Jobs that are posted from that thread run in order.
  virtual void post(Job job) = 0;

 protected:
  /// Returns false if the actor has more messages than one turn may take. The job must then be
  /// run again.
  bool run(Job& job) {
    constexpr std::size_t messages_per_turn = 1024;
    caf::scheduled_actor& actor = *job.actor;
    if (!job.message) {
      if (actor.resume(&scheduler_, messages_per_turn) == caf::resumable::resume_later)
        return false;
    } else if (!actor.getf(caf::abstract_actor::is_terminated_flag)) {
      job.handler(actor, job.message->content());
      if (actor.getf(caf::abstract_actor::is_shutting_down_flag)) actor.finalize();
    }
    thread_sanitizer::release(actor.ctrl());
    intrusive_ptr_release(actor.ctrl());
    return true;
  }

 private:
  /// CAF would run the receiver of a message on the sender's execution unit. Our actors run with
  /// this one, so that a receiver that is not pinned stays on CAF's own threads.
  struct Scheduler final : caf::execution_unit {
    using execution_unit::execution_unit;
    void exec_later(caf::resumable* actor) override { system().scheduler().enqueue(actor); }
  };

  void exec_later(caf::resumable* actor) final {
    post({static_cast<caf::scheduled_actor*>(actor)});
  }

  Scheduler scheduler_;
};

/// An actor of the class `Base` that always runs on one executor.
template <class Base>
class PinnedActor : public Base {
 public:
  PinnedActor(caf::actor_config& config, Executor& executor) : Base(config), executor_(executor) {}

  void enqueue(caf::mailbox_element_ptr message, caf::execution_unit* /*sender*/) override {
    // The member is read first, because the release must follow every use of the actor here.
    Executor* const executor = &executor_;
    thread_sanitizer::release(this->ctrl());
    Base::enqueue(std::move(message), executor);
  }

  void launch(caf::execution_unit* /*parent*/, bool lazy, bool hide) override {
    Base::launch(&executor_, lazy, hide);
  }

  caf::invoke_message_result consume(caf::mailbox_element& message) override {
    thread_sanitizer::acquire(this->ctrl());
    return Base::consume(message);
  }

  void on_destroy() override {
    thread_sanitizer::acquire(this->ctrl());
    Base::on_destroy();
  }

 protected:
  Executor& executor() const { return executor_; }

  /// Takes the message and queues a call of `handler` with it. Returns false instead if that could
  /// overtake another message. It cannot if the caller is on the actor's thread and the actor is
  /// idle, with an empty mailbox.
  bool try_skip_mailbox(caf::mailbox_element_ptr& message, Executor::Handler handler) {
    if (!executor_.is_current() || !this->mailbox().blocked()) return false;
    intrusive_ptr_add_ref(this->ctrl());
    executor_.post({this, std::move(message), handler});
    return true;
  }

 private:
  Executor& executor_;
};

}  // namespace troupe::actors
