#include "store/sql/log.hpp"

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "store/sql/locks.hpp"
#include "store/sql/row_mapping.hpp"

namespace troupe::store {

/// The database gives an entry its id, so that is not listed.
template <>
struct Table<LogEntry> {
  static constexpr const char* name = "log";
  static void columns(auto& row, auto each) {
    each("kind", row.kind);
    each("logged_at", row.at);
    each("sentence", row.text);
    each("is_failure", row.is_failure);
    each("source", row.from);
    each("request", row.request);
    each("status", row.status);
  }
};

namespace {

void cut_short(std::string& text) {
  constexpr std::size_t max_bytes = 1000;
  if (text.size() <= max_bytes) return;
  std::size_t end = max_bytes;
  // The cut must not fall inside a character, whose later bytes begin with the bits 10.
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
  text.resize(end);
  text += "…";
}

// A room in C++ can put any bytes into a value, and that must not fail the transaction.
nlohmann::json json_or_null(const Value& message) {
  try {
    return value::to_json(message);
  } catch (const BadValue&) {
    return nullptr;
  }
}

std::string json_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void keep_newest(Database& db, LogEntry::Kind kind, std::int64_t count) {
  db.execute(R"(DELETE FROM log WHERE kind = $1
                AND id <= (SELECT id FROM log WHERE kind = $1 ORDER BY id DESC LIMIT 1 OFFSET $2))",
             {kind, count});
}

}  // namespace

std::string printable(std::string_view text) {
  const bool is_plain = text.empty() || is_plain_line(text, text.size());
  return is_plain ? std::string(text) : fmt::format("{:?}", text);
}

LogEntry dropped_mail_entry(const std::string& sender, const room::Mail& mail, std::int64_t now) {
  const nlohmann::json message = json_or_null(mail.message.value);
  LogEntry entry{.kind = LogEntry::Kind::room_mail, .at = now, .is_failure = true};
  entry.text =
      fmt::format("Mail {} from {} to {} was not delivered: {}", printable(mail.message.name),
                  sender.empty() ? "the backend" : printable(sender), printable(mail.address),
                  printable(json_text(message)));
  if (sender.empty()) {
    entry.kind = LogEntry::Kind::backend_mail;
    entry.request =
        json_text({{"to", mail.address}, {"name", mail.message.name}, {"message", message}});
  }
  return entry;
}

void append_to_log(Database& db, std::vector<LogEntry> entries) {
  for (LogEntry& entry : entries) cut_short(entry.text);
  RowWriter(entries).insert(db);
}

void log_action(Database& db, LogEntry action) {
  constexpr std::int64_t actions_kept = 10'000;
  action.kind = LogEntry::Kind::action;
  action.at = db.now_ms();
  db.begin();
  db.lock({lock_key::action_log}, Database::LockMode::exclusive);
  append_to_log(db, {std::move(action)});
  keep_newest(db, LogEntry::Kind::action, actions_kept);
  db.commit();
}

void trim_events(Database& db) {
  using enum LogEntry::Kind;
  constexpr std::int64_t events_kept = 1000;
  for (const auto kind : {node, room, content, backend_mail, room_mail}) {
    keep_newest(db, kind, events_kept);
  }
}

std::vector<LogEntry> read_log(Database& db, const LogFilter& filter) {
  static const auto sql = fmt::format(
      R"(SELECT {}, id FROM log WHERE id < $1 AND CASE WHEN kind = 0 THEN $3 ELSE $4 END = 1
         AND (kind = $5 OR $5 = -1) ORDER BY id DESC LIMIT $2)",
      column_list<LogEntry>());
  const std::int64_t kind = filter.only_kind ? static_cast<std::int64_t>(*filter.only_kind) : -1;
  std::vector<LogEntry> entries;
  for (Row& row :
       db.query(sql, {filter.before, filter.limit, filter.has_actions, filter.has_events, kind})) {
    entries.push_back(read_fields<LogEntry>(row));
    entries.back().id = row.number();
  }
  return entries;
}

}  // namespace troupe::store
