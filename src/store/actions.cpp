#include "store/actions.hpp"

namespace troupe::store {

void log_action(Transaction& tx, const std::string& from, const std::string& what, int status) {
  constexpr std::int64_t actions_kept = 10'000;
  const std::int64_t id = tx.db.number("SELECT coalesce(max(id), 0) + 1 FROM actions");
  tx.db.execute(
      "INSERT INTO actions (id, done_at, source, what, status) VALUES ($1, $2, $3, $4, $5)",
      {id, tx.now, from, what, status});
  tx.db.execute("DELETE FROM actions WHERE id <= $1", {id - actions_kept});
}

std::vector<Action> recent_actions(Database& db, std::int64_t limit) {
  std::vector<Action> actions;
  for (Row& row :
       db.query("SELECT done_at, source, what, status FROM actions ORDER BY id DESC LIMIT $1",
                {limit})) {
    actions.push_back({row.number(), row.text(), row.text(), row.number<int>()});
  }
  return actions;
}

}  // namespace troupe::store
