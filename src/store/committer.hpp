#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <span>

#include "store/backlog.hpp"

namespace troupe::store {

/// Runs inside a node's next transaction.
using Job = std::function<void(Transaction&)>;

struct CommitResult {
  enum class Status : std::uint8_t { committed, failed, fenced };

  Status status = Status::failed;
  std::vector<Receipt> receipts;
  std::vector<Order> orders;
};

/// What a node reads of the cluster after a commit.
struct Survey {
  std::int64_t now = 0;
  std::vector<Node> nodes;
  std::vector<RoomId> rooms_to_open;
  std::string content;
};

/// A node's connection to the store. It writes all that the node has to write in fenced group
/// commits, each exactly once, and reconnects after a failure. Its calls block.
class Committer {
 public:
  using Clock = std::chrono::steady_clock;

  struct Options {
    std::string location;
    std::size_t backlog_bytes = 0;
    std::chrono::milliseconds history{};  ///< How long an ended room's history is kept.
  };

  Committer(Options options, Node self);

  /// Migrates the store and registers the node. If it is alone there, `content` becomes the
  /// current content. Returns the current content. Throws.
  Bytes join(const Bytes& content);

  /// Marks the node dead. Returns false if the store is away.
  bool leave();

  /// Forgets all that is unwritten. The next commit registers a new generation.
  void start_over();

  /// Stores the jobs and the records that someone waits for; if `everything`, all records.
  /// After a failure, the jobs may or may not have been stored, and the records are kept.
  CommitResult commit(const NodeReport& report, std::span<const Job> jobs, bool everything);

  std::optional<Survey> survey();

  /// Runs queries outside a transaction. Returns false if the store is away.
  bool read(const std::function<void(Database&)>& queries);

  const Node& self() const { return self_; }
  Backlog& backlog() { return backlog_; }
  bool is_connected() const { return db_ != nullptr; }

  /// Whether the survey found a dead node or orders, for which the next commit should not wait.
  bool has_chores() const { return has_chores_; }

  /// By this node's own clock. No other node can have marked it dead before then.
  Clock::time_point lease_until() const { return renewed_at_ + lease; }

 private:
  /// Kept unchanged until it is known to be stored.
  struct Batch {
    std::int64_t number = 0;
    std::vector<Record> records;
    std::optional<std::vector<RoomProgress>> progress;
    std::vector<Receipt> receipts;
    bool is_in_doubt = false;
  };

  bool renew_if_stale(const NodeReport& report);
  bool write(const NodeReport& report, std::span<const Job> jobs, std::vector<Order>& orders);
  void write_batch(Transaction* tx);
  std::vector<Order> do_chores(Transaction& tx);
  void commit_with_lease(const NodeReport& report);
  bool may_judge_others() const;
  std::vector<Receipt> cancel_handovers();
  void disconnect(const std::exception& cause);

  Options options_;
  Node self_;
  std::unique_ptr<Database> db_;
  Backlog backlog_;
  std::optional<Batch> batch_;
  std::int64_t last_batch_ = 0;
  Clock::time_point renewed_at_;
  Clock::time_point in_touch_since_;
  Clock::time_point chores_done_at_;
  bool has_chores_ = false;
  bool is_away_ = false;
};

}  // namespace troupe::store
