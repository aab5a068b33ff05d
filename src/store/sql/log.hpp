#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/sql/database.hpp"
#include "troupe/effects.hpp"

/// The cluster's log: what operators have done, and what has happened by itself.
namespace troupe::store {

struct LogEntry {
  /// These numbers are stored. Each kind has a bound of its own, so that a flood of one, such as
  /// failing rooms, does not push out the others.
  enum class Kind : std::uint8_t {
    action = 0,
    node = 1,
    room = 2,
    content = 3,
    backend_mail = 4,
    room_mail = 5
  };

  Kind kind{};
  std::int64_t at = 0;
  std::string text;  ///< A sentence. It is empty in an action that release 0.1.0 stored.
  bool is_failure = false;

  // Only an action has these. But `backend_mail` has a `request` too, which is the mail in JSON.
  std::string from;
  std::string request;
  int status = 0;

  std::int64_t id = 0;  ///< The database gives it. Later entries have higher ones.
};

/// Returns the text itself if it is one plain line. Otherwise it is quoted, with escapes.
std::string printable(std::string_view text);

/// The entry for mail that could neither be delivered nor go back. An empty `sender` is the
/// backend.
LogEntry dropped_mail_entry(const std::string& sender, const room::Mail& mail, std::int64_t now);

/// Queues one statement in the caller's transaction. A long text is cut short.
void append_to_log(Database& db, std::vector<LogEntry> entries);

/// Stores an operator's action with the present time, and keeps the newest 10,000. It commits.
void log_action(Database& db, LogEntry action);

/// Queues the deletion of all but the newest 1,000 events of each kind.
void trim_events(Database& db);

struct LogFilter {
  std::int64_t before = INT64_MAX;  ///< Only entries with a lower id are read.
  std::int64_t limit = 100;
  bool has_actions = true;
  bool has_events = true;
  std::optional<LogEntry::Kind> only_kind;
};

/// Newest first.
std::vector<LogEntry> read_log(Database& db, const LogFilter& filter);

}  // namespace troupe::store
