#pragma once

#include <atomic>

#include "actors/runtime/loop_actor.hpp"
#include "store/sql/connection.hpp"
#include "store/sql/transaction.hpp"

namespace troupe::actors {

/// The base of an actor that blocks on a database connection, and so runs on a loop apart from the
/// game loops. Its message handlers only gather work. Its alarm then does as much as fits in one
/// transaction. So the next batch grows while one is being stored, and actors that share a loop
/// take turns.
///
/// Waking a thread is costly. So `Self` may have a static `can_wait(message)`. A message for which
/// that is true stays in the mailbox until the loop wakes for another reason.
template <class Self, class Interface>
class DatabaseActor : public LoopActor<Self, Interface> {
 public:
  using Connection = std::shared_ptr<store::Connection>;

  // Subclasses inherit it, and CAF must be able to call it.
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility)
  DatabaseActor(caf::actor_config& config, Loop& loop, const Context& node, Connection connection,
                SharedClusterView view)
      : LoopActor<Self, Interface>(config, loop, node),
        connection_(std::move(connection)),
        view_(std::move(view)),
        alarm_(loop) {
    loop.wake_only_on_request();
  }

  // CAF schedules the actor only for the sender that finds the mailbox empty. That sender may be
  // slower than a later one, whose wake-up then finds nothing to run. So every sender wakes the
  // loop while any urgent message is unread.
  void enqueue(caf::mailbox_element_ptr message, caf::execution_unit* sender) override {
    if (!Self::can_wait(message->content())) ++unread_urgent_;
    LoopActor<Self, Interface>::enqueue(std::move(message), sender);
    if (unread_urgent_ > 0) this->loop().wake();
  }

  caf::invoke_message_result consume(caf::mailbox_element& message) override {
    thread_sanitizer::acquire(this->ctrl());
    if (!Self::can_wait(message.content())) --unread_urgent_;
    return LoopActor<Self, Interface>::consume(message);
  }

  static bool can_wait(const caf::type_erased_tuple& /*message*/) { return false; }

 protected:
  /// A request that could not be stored for this long is refused.
  static constexpr std::chrono::seconds max_request_wait{4};

  void work_at(Clock::time_point time) { alarm_.ring_by(time, this->handle()); }

  /// The short pause lets a batch gather. On SQLite it also lets other nodes take the write lock.
  void work_soon() { work_at(last_worked_ + std::chrono::milliseconds(1)); }

  /// Books the attempt that finds out whether the database is available again.
  void retry_later() { work_at(Clock::now() + store::commit_interval); }

  /// Commits unless nothing has changed. After an outage it commits even then, because only a write
  /// shows that the database is available again.
  void commit(store::Transaction& tx) const {
    connection_->is_unavailable() ? tx.commit() : tx.commit_if_changed();
  }

  /// Runs `work` on the connection, and tells the shard if this node turns out to be marked dead.
  store::AttemptResult attempt(const std::function<void(store::Database&)>& work) {
    return note(connection_->attempt(work));
  }

  /// The same for an attempt that was made elsewhere.
  store::AttemptResult note(store::AttemptResult outcome) {
    last_worked_ = Clock::now();
    if (outcome == store::AttemptResult::fenced)
      tell(this->node().shard, NodeFenced{view_->self.id});
    return outcome;
  }

  /// Tells these nodes to read their inboxes now. Call it after the commit that added to them.
  void notify(const std::set<NodeId>& nodes) const {
    for (const NodeId id : nodes) {
      id == view_->self.id ? tell(this->node().reader, InboxChanged{id})
                           : tell(this->node().shard, InboxChanged{id});
    }
  }

  void update(store::Placement& placement) const {
    placement.update(view_->nodes, view_->current_content);
  }

  store::RoomPolicy policy_with(store::Placement& placement) const {
    return {*view_->content, this->node().kinds, this->settings().rooms_per_account, placement};
  }

  store::Connection& connection() const { return *connection_; }
  const SharedClusterView& view() const { return view_; }

  /// Returns whether the node has become a new generation.
  bool set_view(SharedClusterView view) {
    const bool is_new_generation = view->self.id != view_->self.id;
    view_ = std::move(view);
    return is_new_generation;
  }

 private:
  Connection connection_;
  SharedClusterView view_;
  AlarmClock alarm_;
  Clock::time_point last_worked_;
  std::atomic<int> unread_urgent_ = 0;
};

}  // namespace troupe::actors
