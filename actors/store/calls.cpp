#include <deque>

#include "actors/spawn.hpp"
#include "actors/store/database_actor.hpp"
#include "store/mail.hpp"
#include "store/services.hpp"
#include "store/sql/transaction.hpp"
#include "troupe/reason.hpp"

namespace troupe::actors {
namespace {

constexpr std::size_t calls_at_once = 1000;

/// Puts the calls of the node's sessions into their services' inboxes, in order and many in one
/// transaction. An answer comes back as a command. Each session bounds its own calls.
class Calls final : public DatabaseActor<Calls, CallsActor> {
 public:
  using DatabaseActor::DatabaseActor;

  void start() { update(placement_); }

  void on(CallRequest& request) {
    if (store::blueprint_at(request.address, *view()->content, node().kinds) == nullptr) {
      return tell(request.session, CallReply{request.request, reason::no_such_service});
    }
    if (connection().is_unavailable()) {
      tell(request.session, CallReply{request.request, reason::store_unavailable});
      return retry_later();
    }
    pending_[++last_number_] = {request.session, request.request, Clock::now()};
    unstored_.push_back({last_number_, std::move(request.address), std::move(request.call)});
    work_soon();
  }

  void on(RunCommand& message) {
    store::Command& command = message.command;
    CallReply reply;
    if (command.kind == store::Command::Kind::refuse_call) {
      reply.refusal = std::move(command.reason);
    } else {
      reply.result.value.bytes = std::move(command.messages);
      reply.result.refusal = std::move(command.reason);
    }
    send_reply(command.number, std::move(reply));
    finished_commands_.push_back(command.id);
    work_at(Clock::now() +
            (connection().is_unavailable() ? store::commit_interval : cleanup_delay));
  }

  void on(ViewChanged& change) {
    if (set_view(std::move(change.view))) finished_commands_.clear();
    update(placement_);
  }

  void on(Alarm) {
    if (!unstored_.empty() || !finished_commands_.empty() || connection().is_unavailable())
      store_batch();
    const auto now = Clock::now();
    while (!unstored_.empty() &&
           now - pending_.at(unstored_.front().number).since > max_request_wait) {
      refuse_oldest(reason::store_unavailable);
    }
    while (!pending_.empty() && now - pending_.begin()->second.since >= answer_timeout()) {
      send_reply(pending_.begin()->first, {.refusal = reason::outcome_unknown});
    }
    node().metrics.calls_waiting.Set(static_cast<double>(pending_.size()));
    if (!unstored_.empty()) work_soon();
    if (!pending_.empty() || !finished_commands_.empty() || connection().is_unavailable())
      work_at(now + store::commit_interval);
  }

 private:
  // A finished command waits this long, so that the transaction of the next calls can delete it.
  static constexpr std::chrono::milliseconds cleanup_delay{10};

  /// A call whose session has had no reply yet.
  struct PendingCall {
    SessionActor session;
    std::uint32_t request = 0;
    Clock::time_point since;
  };

  struct UnstoredCall {
    std::int64_t number = 0;
    std::string address;
    room::Call call;
  };

  /// How long a call waits for its answer (10 s). That outlasts the takeover of its service.
  Clock::duration answer_timeout() const {
    return settings().timing.lease + std::chrono::seconds(7);
  }

  void store_batch() {
    const std::size_t count = std::min(unstored_.size(), calls_at_once);
    std::vector<const char*> refusals;  // It is filled just before the commit is sent.
    std::set<NodeId> nodes_to_notify;
    const store::AttemptResult outcome = attempt([&](store::Database& db) {
      store::NeededRows needs;
      for (std::size_t i = 0; i < count; ++i) {
        needs.services.insert(unstored_[i].address);
        needs.callers.insert(unstored_[i].call.caller);
      }
      const NodeId self = view()->self.id;
      store::Transaction tx(db, needs, {store::Fence{self, store::writer::calls}, {}, &spare_ids_});
      tx.rows.finished_commands = finished_commands_;
      for (std::size_t i = 0; i < count; ++i) {
        const auto& [number, address, call] = unstored_[i];
        refusals.push_back(
            post_call(tx.rows, address, call, {self, number}, policy_with(placement_)));
      }
      nodes_to_notify = tx.rows.nodes_to_notify();
      commit(tx);
    });
    if (outcome == store::AttemptResult::conflict) return;

    // A commit whose outcome is unknown is not repeated, since a call must run at most once. If it
    // was stored, the answers will come.
    if (outcome == store::AttemptResult::done || outcome == store::AttemptResult::unavailable) {
      for (const char* refusal : refusals)
        refusal != nullptr ? refuse_oldest(refusal) : unstored_.pop_front();
    }
    if (outcome == store::AttemptResult::done) {
      finished_commands_.clear();
      return notify(nodes_to_notify);
    }
    if (outcome == store::AttemptResult::rejected) {
      spdlog::error("the database rejects calls: {}", connection().failure());
    }
    while (!unstored_.empty()) refuse_oldest(reason::store_unavailable);
  }

  void refuse_oldest(const char* why) {
    send_reply(unstored_.front().number, {.refusal = why});
    unstored_.pop_front();
  }

  void send_reply(std::int64_t number, CallReply reply) {
    const auto call = pending_.extract(number);
    if (!call) return;
    reply.request = call.mapped().request;
    tell(call.mapped().session, std::move(reply));
  }

  std::map<std::int64_t, PendingCall> pending_;  ///< By number, and so oldest first.
  std::deque<UnstoredCall> unstored_;            ///< Each of them is pending too.
  std::int64_t last_number_ = 0;
  std::vector<store::CommandId> finished_commands_;
  store::SpareIds spare_ids_;
  store::Placement placement_{store::Placement::Placers::every_gateway};
};

}  // namespace

CallsActor spawn_calls(Loop& loop, const Context& node, SharedConnection connection,
                       SharedClusterView view) {
  return spawn_on<Calls>(loop, node, std::move(connection), std::move(view));
}

}  // namespace troupe::actors
