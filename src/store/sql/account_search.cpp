#include "store/sql/account_search.hpp"

#include <boost/algorithm/string/trim.hpp>

#include "store/sql/tables.hpp"

namespace troupe::store {
namespace {

// Conditions on a row of account_names. $1 is the search, and $2 its folded form.
constexpr const char* is_whole_match =
    "(account = $1 OR folded_name = $2 OR (folded_display_name <> '' AND folded_display_name = "
    "$2))";
constexpr const char* contains_search =
    "(strpos(folded_name, $2) > 0 OR strpos(folded_display_name, $2) > 0)";

/// Returns conditions on a row of accounts, each written so that an index serves it. $3 is the
/// room, and $4 is the time.
std::string scope_of(const AccountFilter& filter) {
  using enum AccountFilter::State;
  std::string scope = filter.room != 0 ? "room <> 0 AND room = $3" : "TRUE";
  if (filter.state == online) scope += " AND gateway <> 0";
  if (filter.state == banned) scope += " AND banned_until <> 0 AND banned_until > $4";
  if (filter.state == muted) scope += " AND muted_until <> 0 AND muted_until > $4";
  return scope;
}

/// Finds the names for one page. No statement reads through all accounts.
class AccountSearch {
 public:
  AccountSearch(Database& db, const AccountFilter& filter, std::int64_t now)
      : db_(db), filter_(filter), now_(now), after_(filter.after) {
    const std::string trimmed = boost::trim_copy(filter.search);
    folded_ = fold_case(trimmed.empty() ? filter.search : trimmed);
  }

  std::vector<std::string> find_names() && {
    if (filter_.search.empty()) {
      add_from_scope("TRUE");
      return std::move(names_);
    }
    if (after_.empty() || is_cursor_a_whole_match()) {
      add_whole_matches();
      after_.clear();
    }
    const auto is_partial_match = fmt::format("{} AND NOT {}", contains_search, is_whole_match);
    if (filter_.room == 0 && filter_.state == AccountFilter::State::any) {
      add_from_all_names(is_partial_match);
    } else {
      add_from_scope(fmt::format(
          "(SELECT count(*) FROM account_names WHERE account = accounts.name AND {}) > 0",
          is_partial_match));
    }
    return std::move(names_);
  }

 private:
  bool is_cursor_a_whole_match() {
    const auto sql =
        fmt::format("SELECT account FROM account_names WHERE account = $3 AND {}", is_whole_match);
    return db_.first(sql, {filter_.search, folded_, after_}).has_value();
  }

  void add_whole_matches() {
    const bool is_past_exact_match = !after_.empty() && after_ != filter_.search;
    add(fmt::format(R"(SELECT account FROM account_names WHERE {0} AND ({1}, account) > ($6, $5)
                       AND (SELECT count(*) FROM accounts WHERE name = account AND {2}) > 0
                       ORDER BY {1}, account)",
                    is_whole_match, "CASE WHEN account = $1 THEN 0 ELSE 1 END", scope_of(filter_)),
        is_past_exact_match);
  }

  // The indexes of the banned and the muted are in the order of the names. Those who are online or
  // in a room are sorted instead, by an expression that keeps the planner off the primary key.
  void add_from_scope(std::string_view condition) {
    const bool must_sort = filter_.room != 0 || filter_.state == AccountFilter::State::online;
    add(fmt::format("SELECT name FROM accounts WHERE {0} AND {1} > $5 AND {2} ORDER BY {1}",
                    scope_of(filter_), must_sort ? "name || ''" : "name", condition));
  }

  // No index can find a part of a name on both databases. So the names are read in slices, each of
  // which takes the database some milliseconds, however many accounts there are.
  void add_from_all_names(std::string_view condition) {
    constexpr const char* end_of_slice = R"(
      SELECT account FROM account_names WHERE account > $1 ORDER BY account LIMIT 1 OFFSET 50000)";
    while (!is_full()) {
      auto end = db_.first(end_of_slice, {after_});
      const std::string last = end ? end->text() : "";
      add(fmt::format(
              "SELECT account FROM account_names WHERE account > $5 {} AND {} ORDER BY account",
              end ? "AND account <= $6" : "", condition),
          last);
      if (!end) return;
      after_ = last;
    }
  }

  bool is_full() const { return std::ssize(names_) >= filter_.limit; }

  /// In the query, $5 is the name to start after, and $6 is `bound`.
  void add(const std::string& query, const Argument& bound = 0) {
    for (Row& row :
         db_.query(query + " LIMIT $7", {filter_.search, folded_, filter_.room, now_, after_, bound,
                                         filter_.limit - std::ssize(names_)})) {
      names_.push_back(row.text());
    }
  }

  Database& db_;
  const AccountFilter& filter_;
  std::int64_t now_;
  std::string after_;
  std::string folded_;
  std::vector<std::string> names_;
};

}  // namespace

std::vector<Account> search_accounts(Database& db, const AccountFilter& filter, std::int64_t now) {
  const std::vector<std::string> names = AccountSearch(db, filter, now).find_names();
  std::map<std::string, Account> by_name;
  for (const Account& account : query_rows<Account>(db, "name = ANY($1)", {list_of(names)})) {
    by_name.emplace(account.name, account);
  }
  std::vector<Account> accounts;
  for (const std::string& name : names) {
    if (auto found = by_name.extract(name)) accounts.push_back(std::move(found.mapped()));
  }
  return accounts;
}

void write_account_names(Database& db, const std::map<std::string, Account>& before,
                         const std::map<std::string, Account>& after) {
  std::vector<std::string> renamed;
  std::vector<std::string> cells;
  for (const auto& [name, account] : after) {
    if (const auto old = before.find(name); old != before.end()) {
      if (old->second.display_name == account.display_name) continue;
      renamed.push_back(name);
    }
    cells.insert(cells.end(), {name, fold_case(name), fold_case(account.display_name)});
  }
  if (!renamed.empty()) {
    db.execute("DELETE FROM account_names WHERE account = ANY($1)", {list_of(renamed)});
  }
  db.insert("INSERT INTO account_names (account, folded_name, folded_display_name)",
            std::vector<Argument>(cells.begin(), cells.end()), 3, "ON CONFLICT DO NOTHING");
}

}  // namespace troupe::store
