#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "actors/protocol.hpp"
#include "core/reason.hpp"
#include "store/committer.hpp"

namespace troupe::actors {

/// The logins and joins that wait for a commit. A session has at most one, which bounds them.
class Questions {
 public:
  /// `work` runs in a transaction. `reply` gets its result once that is stored, or a refusal.
  template <class Work, class Reply>
  void add(SessionActor asker, Work work, Reply reply) {
    using Result = std::invoke_result_t<Work, store::Transaction&>;
    auto result = std::make_shared<Result>();
    waiting_.push_back({std::move(asker), [=](store::Transaction& tx) { *result = work(tx); },
                        [=](bool is_committed) {
                          reply(is_committed ? *result : Result{reason::store_unavailable});
                        }});
  }

  void withdraw(const SessionActor& asker) {
    std::erase_if(waiting_, [&](const Question& each) { return each.asker == asker; });
  }

  /// Adds the oldest to `jobs`, and returns how many.
  std::size_t offer(std::vector<store::Job>& jobs, std::size_t most) const {
    const std::size_t count = std::min(waiting_.size(), most);
    for (const Question& each : std::span(waiting_).first(count)) jobs.push_back(each.job);
    return count;
  }

  void answer_oldest(std::size_t count) { end(count, true); }
  void refuse_all() { end(waiting_.size(), false); }

  std::size_t size() const { return waiting_.size(); }

 private:
  struct Question {
    SessionActor asker;
    store::Job job;
    std::function<void(bool is_committed)> answer;
  };

  void end(std::size_t count, bool is_committed) {
    for (const Question& each : std::span(waiting_).first(count)) each.answer(is_committed);
    waiting_.erase(waiting_.begin(), waiting_.begin() + count);
  }

  std::vector<Question> waiting_;
};

}  // namespace troupe::actors
