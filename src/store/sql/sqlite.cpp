#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <chrono>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/overloaded.hpp"
#include "store/sql/database.hpp"

namespace troupe::store {
namespace {

constexpr int pages_between_checkpoints = 1000;

/// The statements are written for PostgreSQL. This rewrites the few things that SQLite spells
/// differently.
std::string to_sqlite_dialect(std::string sql) {
  boost::replace_all(sql, " FOR UPDATE", "");
  boost::replace_all(sql, "BIGSERIAL PRIMARY KEY", "INTEGER PRIMARY KEY AUTOINCREMENT");
  boost::replace_all(sql, "SELECT * FROM unnest(", "SELECT value FROM json_each(");
  boost::replace_all(sql, "strpos(", "instr(");
  boost::replace_all(sql, "= ANY(ARRAY(", "IN (SELECT * FROM (");
  const std::string_view list = "= ANY(";
  for (std::size_t at = 0; (at = sql.find(list, at)) != std::string::npos;) {
    sql.insert(sql.find(')', at), ")");
    sql.replace(at, list.size(), "IN (SELECT value FROM json_each(");
  }
  // SQLite would number $2 and $1 by their order of appearance.
  std::ranges::replace(sql, '$', '?');
  return sql;
}

template <auto Function>
struct Deleter {
  void operator()(auto* handle) const { Function(handle); }
};

class Sqlite final : public Database {
 public:
  explicit Sqlite(DatabaseOptions options) : options_(std::move(options)) {
    const std::string& path = options_.location;
    const bool is_new = !std::filesystem::exists(path);
    sqlite3* handle = nullptr;
    const int status =
        sqlite3_open_v2(path.c_str(), &handle,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(handle);
    check(status);
    if (is_new) {
      using std::filesystem::perms;
      std::filesystem::permissions(path, perms::owner_read | perms::owner_write);
    }
    sqlite3_busy_handler(handle, wait_for_lock, this);
    sqlite3_wal_hook(handle, note_log_size, this);  // This turns off the automatic checkpoints.
    // The kernel caches the file too, and each commit of another node empties this cache anyway.
    run_once("PRAGMA cache_size = -256; PRAGMA journal_size_limit = 16777216");
    run_once("PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY");
  }

  void select(std::string_view sql, Arguments arguments, OnRow on_row) override {
    run(prepare(sql), arguments, on_row);
  }

  void insert(std::string_view head, std::span<const Argument> cells, std::size_t width,
              std::string_view tail) override {
    if (cells.empty()) return;
    std::string sql = fmt::format("{} VALUES (?", head);
    for (std::size_t column = 1; column < width; ++column) sql += ", ?";
    sqlite3_stmt* statement = prepare(fmt::format("{}) {}", sql, tail));
    for (; !cells.empty(); cells = cells.subspan(width)) run(statement, cells.first(width), {});
  }

  void sync() override {
    if (!is_in_transaction() && log_pages_ >= next_checkpoint_) checkpoint();
  }

  void begin(Durability durability) override {
    set_durability(durability);
    execute("BEGIN IMMEDIATE");
  }

  void begin_reading() override { execute("BEGIN"); }

  void begin_migration() override {
    run_once("PRAGMA journal_mode = WAL");
    begin(Durability::durable);
  }

  void roll_back() override {
    if (is_in_transaction()) execute("ROLLBACK");
  }

  void lock(const Argument::Numbers& /*keys*/, LockMode /*mode*/) override {}
  void end_connections(const std::string& /*pattern*/) override {}

  void create_sequence(const std::string& name, std::int64_t last) override {
    execute("CREATE TABLE IF NOT EXISTS sequences (name TEXT PRIMARY KEY, last BIGINT NOT NULL)");
    execute("INSERT INTO sequences (name, last) VALUES ($1, $2)", {name, last});
  }

  void next_numbers(const std::string& sequence, std::size_t count,
                    std::function<void(std::int64_t)> on_number) override {
    if (!is_in_transaction()) set_durability(Durability::durable);
    const std::int64_t last = number(
        "UPDATE sequences SET last = last + $2 WHERE name = $1 RETURNING last", {sequence, count});
    for (auto left = static_cast<std::int64_t>(count); left > 0; --left) on_number(last - left + 1);
  }

  void read_clock(std::int64_t& now) override {
    const auto time = std::chrono::system_clock::now().time_since_epoch();
    now = std::chrono::duration_cast<std::chrono::milliseconds>(time).count();
  }

  bool has_table(const std::string& name) override {
    return first("SELECT 1 FROM sqlite_master WHERE name = $1", {name}).has_value();
  }

  bool is_usable() override { return !has_failed_; }
  bool has_one_writer() const override { return true; }

 private:
  // SQLite's own busy handler sleeps up to 100 ms at a time, and so starves behind busy writers.
  static int wait_for_lock(void* self, int attempts) {
    constexpr std::chrono::microseconds pause{400};
    constexpr std::chrono::microseconds real_pause{500};
    std::this_thread::sleep_for(pause);
    return attempts * real_pause < static_cast<Sqlite*>(self)->options_.timing.lock_wait() ? 1 : 0;
  }

  static int note_log_size(void* self, sqlite3* /*handle*/, const char* /*schema*/, int pages) {
    Sqlite& db = *static_cast<Sqlite*>(self);
    if (pages < db.log_pages_) db.next_checkpoint_ = pages_between_checkpoints;
    db.log_pages_ = pages;
    return SQLITE_OK;
  }

  // Before 3.51.3, SQLite can lose commits if another connection restarts the log just as a
  // checkpoint begins. So a second connection holds the write lock while this one checkpoints. The
  // modes that take that lock themselves will not do: they go on without it if it is busy.
  void checkpoint() {
    next_checkpoint_ = log_pages_ + pages_between_checkpoints;
    try {
      Sqlite guard(options_);
      guard.begin(Durability::durable);
      sqlite3_wal_checkpoint_v2(connection_.get(), nullptr, SQLITE_CHECKPOINT_PASSIVE, nullptr,
                                nullptr);
    } catch (const DatabaseError&) {
      // The commit before it is stored all the same, and a later commit tries the checkpoint again.
      return;
    }
  }

  bool is_in_transaction() const { return sqlite3_get_autocommit(connection_.get()) == 0; }

  void set_durability(Durability durability) {
    if (std::exchange(durability_, durability) == durability) return;
    run_once(durability == Durability::durable ? "PRAGMA synchronous = FULL"
                                               : "PRAGMA synchronous = NORMAL");
  }

  void check(int status) {
    if (status == SQLITE_OK) return;
    has_failed_ = true;
    const auto cause = fmt::format("{}: {}", options_.location, sqlite3_errmsg(connection_.get()));
    if (status == SQLITE_CONSTRAINT || status == SQLITE_TOOBIG || status == SQLITE_MISMATCH) {
      throw Rejected(cause);
    }
    // A file that is locked is worth waiting for at the start. One that is unusable is not.
    if (status == SQLITE_BUSY || status == SQLITE_PROTOCOL) throw DatabaseError(cause);
    throw Misconfigured(cause);
  }

  void run_once(const char* sql) {
    check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
  }

  sqlite3_stmt* prepare(std::string_view sql) {
    if (const auto found = statements_.find(sql); found != statements_.end()) {
      return found->second.get();
    }
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), to_sqlite_dialect(std::string(sql)).c_str(), -1,
                             &statement, nullptr));
    statements_[std::string(sql)].reset(statement);
    return statement;
  }

  void run(sqlite3_stmt* statement, std::span<const Argument> arguments, const OnRow& on_row) {
    const std::unique_ptr<sqlite3_stmt, Deleter<sqlite3_reset>> running(statement);
    for (int index = 0; const Argument& argument : arguments) bind(statement, ++index, argument);
    int status = SQLITE_OK;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
      if (!on_row) continue;
      Row row = read_row(statement);
      on_row(row);
    }
    if (status != SQLITE_DONE) check(status);
  }

  void bind(sqlite3_stmt* statement, int index, const Argument& argument) {
    const Overloaded bind_value{
        [&](std::int64_t number) { return sqlite3_bind_int64(statement, index, number); },
        [&](std::string_view text) {
          return sqlite3_bind_text(statement, index, text.data(), text.size(), SQLITE_STATIC);
        },
        [&](ByteSpan bytes) {
          if (bytes.empty()) return sqlite3_bind_zeroblob(statement, index, 0);
          return sqlite3_bind_blob(statement, index, bytes.data(), bytes.size(), SQLITE_STATIC);
        },
        [&]<class Item>(const std::vector<Item>& list) {
          const std::string json = nlohmann::json(list).dump();
          return sqlite3_bind_text(statement, index, json.data(), json.size(), SQLITE_TRANSIENT);
        }};
    check(std::visit(bind_value, argument.value));
  }

  static Row read_row(sqlite3_stmt* statement) {
    std::vector<Row::Field> fields(sqlite3_column_count(statement));
    for (int column = 0; auto& field : fields) {
      if (sqlite3_column_type(statement, column) == SQLITE_INTEGER) {
        field = std::int64_t{sqlite3_column_int64(statement, column)};
      } else {
        const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, column));
        field = std::string(data, data + sqlite3_column_bytes(statement, column));
      }
      ++column;
    }
    return Row(std::move(fields));
  }

  DatabaseOptions options_;
  std::unique_ptr<sqlite3, Deleter<sqlite3_close>> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Deleter<sqlite3_finalize>>, std::less<>>
      statements_;
  Durability durability_ = Durability::durable;
  int log_pages_ = 0;
  int next_checkpoint_ = pages_between_checkpoints;
  bool has_failed_ = false;
};

}  // namespace

std::unique_ptr<Database> open_sqlite(const DatabaseOptions& options) {
  return std::make_unique<Sqlite>(options);
}

}  // namespace troupe::store
