#include "store/committer.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "store/admissions.hpp"
#include "store/contents.hpp"
#include "store/histories.hpp"
#include "store/migrations.hpp"
#include "store/nodes.hpp"
#include "store/orders.hpp"
#include "store/rooms.hpp"
#include "store/seats.hpp"

namespace troupe::store {

using namespace std::chrono_literals;

Committer::Committer(Options options, Node self)
    : options_(std::move(options)), self_(std::move(self)), backlog_(options_.backlog_bytes) {}

Bytes Committer::join(const Bytes& content) {
  db_ = open_database(options_.location);
  migrate(*db_);
  Transaction tx(*db_);
  self_ = register_node(tx, self_);
  const bool is_alone = std::ranges::none_of(list_nodes(*db_), [&](const Node& node) {
    return node.id != self_.id && node.lease_until > tx.now;
  });
  if (is_alone) publish_content(tx, content);
  Bytes current = read_content(*db_, current_content(*db_)).value();
  commit_with_lease(self_.report);
  return current;
}

bool Committer::leave() {
  return read([&](Database& db) {
    Transaction tx(db);
    bury_node(tx, self_.id, std::numeric_limits<std::int64_t>::max());
    adopt_orphans(tx);
    db.commit();
  });
}

void Committer::start_over() {
  self_.id = 0;
  backlog_.clear();
  batch_.reset();
}

CommitResult Committer::commit(const NodeReport& report, std::span<const Job> jobs,
                               bool everything) {
  if (!batch_) {
    batch_ = {++last_batch_, everything ? backlog_.take_all() : backlog_.take_shared()};
    if (everything) batch_->progress = backlog_.progress();
  }
  try {
    if (!db_) db_ = open_database(options_.location);
    CommitResult result{CommitResult::Status::committed};
    if (!renew_if_stale(report) || !write(report, jobs, result.orders)) {
      db_.reset();
      return {CommitResult::Status::fenced};
    }
    if (std::exchange(is_away_, false)) spdlog::info("the store is back");
    result.receipts = std::move(batch_->receipts);
    batch_.reset();
    return result;
  } catch (const std::exception& error) {
    disconnect(error);
    return {CommitResult::Status::failed, cancel_handovers()};
  }
}

// On its own, so that waiting for the cluster's lock cannot cost the node its lease.
bool Committer::renew_if_stale(const NodeReport& report) {
  if (self_.id == 0) {
    Transaction tx(*db_);
    self_.report = report;
    const Node reborn = register_node(tx, self_);
    commit_with_lease(report);
    self_ = reborn;
    spdlog::info("rejoined the cluster as generation {}", self_.generation);
  } else if (Clock::now() - renewed_at_ > lease / 3) {
    db_->begin();
    if (!fence(*db_, self_.id)) return false;
    commit_with_lease(report);
  }
  return true;
}

bool Committer::write(const NodeReport& report, std::span<const Job> jobs,
                      std::vector<Order>& orders) {
  const bool chores_are_due = has_chores_ || Clock::now() - chores_done_at_ > 1s;
  std::optional<Transaction> tx;
  if (chores_are_due || !jobs.empty() || std::ranges::any_of(batch_->records, &Record::is_shared)) {
    tx.emplace(*db_);
  } else {
    db_->begin();
  }
  const auto last_stored = fence(*db_, self_.id);
  if (!last_stored) return false;

  if (*last_stored != batch_->number) write_batch(tx ? &*tx : nullptr);
  for (const Job& job : jobs) job(*tx);
  if (chores_are_due) orders = do_chores(*tx);
  batch_->is_in_doubt = true;
  commit_with_lease(report);
  return true;
}

void Committer::write_batch(Transaction* tx) {
  batch_->is_in_doubt = false;
  batch_->receipts.clear();
  for (const Record& record : batch_->records) {
    write_history(*db_, record);
    if (record.is_shared()) batch_->receipts.push_back(write_shared(*tx, self_.id, record));
  }
  note_commit(*db_, self_.id, batch_->number);
  if (batch_->progress) save_progress(*db_, self_.id, *batch_->progress);
}

std::vector<Order> Committer::do_chores(Transaction& tx) {
  has_chores_ = false;
  chores_done_at_ = Clock::now();
  for (const Node& node : list_nodes(tx.db)) {
    const bool has_lapsed = node.id != self_.id && node.lease_until < tx.now && may_judge_others();
    if (has_lapsed && bury_node(tx, node.id, tx.now)) {
      spdlog::warn("the lease of node {} has run out; marking it dead", node.name);
    }
  }
  if (const int adopted = adopt_orphans(tx); adopted > 0) {
    spdlog::info("found new owners for {} rooms", adopted);
  }
  // After an outage, rooms need a moment to report who entered meanwhile.
  if (may_judge_others()) expire_reservations(tx);
  expire_admissions(tx);
  end_unwanted_rooms(tx);
  for (const RoomId room : histories_to_forget(tx.db, tx.now - options_.history.count())) {
    forget_history(tx, room);
  }
  return take_orders(tx, self_.id);
}

void Committer::commit_with_lease(const NodeReport& report) {
  const auto asked_at = Clock::now();
  renew_lease(*db_, self_.id, report);
  db_->commit();
  if (Clock::now() - renewed_at_ > lease * 2 / 3) in_touch_since_ = Clock::now();
  renewed_at_ = asked_at;
}

// What kept this node from the store may have kept the others from it too.
bool Committer::may_judge_others() const {
  const auto now = Clock::now();
  return now - in_touch_since_ >= lease && now - renewed_at_ < lease / 3;
}

std::optional<Survey> Committer::survey() {
  Survey survey;
  const bool succeeded = read([&](Database& db) {
    survey = {db.now_ms(), list_nodes(db), rooms_to_open(db, self_.id), current_content(db)};
    const auto has_lapsed = [&](const Node& node) { return node.lease_until < survey.now; };
    has_chores_ = has_orders(db, self_.id) ||
                  (may_judge_others() && std::ranges::any_of(survey.nodes, has_lapsed));
  });
  return succeeded ? std::optional(std::move(survey)) : std::nullopt;
}

bool Committer::read(const std::function<void(Database&)>& queries) {
  if (!db_) return false;
  try {
    queries(*db_);
    return true;
  } catch (const std::exception& error) {
    disconnect(error);
    return false;
  }
}

// A room must not stand still for as long as the store is away. Only one whose handover may have
// been stored has to.
std::vector<Receipt> Committer::cancel_handovers() {
  std::vector<Receipt> receipts;
  for (const RoomId room : backlog_.cancel_handovers()) {
    receipts.push_back({.room = room, .ending = Receipt::Ending::refused});
  }
  for (Record& record : batch_->records) {
    if (batch_->is_in_doubt || !record.cancel_handover()) continue;
    receipts.push_back({.room = record.progress.room, .ending = Receipt::Ending::refused});
  }
  return receipts;
}

void Committer::disconnect(const std::exception& cause) {
  db_.reset();
  if (!std::exchange(is_away_, true)) spdlog::error("the store is away: {}", cause.what());
}

}  // namespace troupe::store
