#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <thread>

#include "core/overloaded.hpp"
#include "store/database.hpp"

namespace troupe::store {
namespace {

// SQLite's own busy handler sleeps up to 100 ms at a time, and so starves behind busy writers.
int wait_for_lock(void*, int attempts) {
  constexpr int about_a_second = 2000;
  std::this_thread::sleep_for(std::chrono::microseconds(400));
  return attempts < about_a_second ? 1 : 0;
}

class Sqlite final : public Database {
 public:
  explicit Sqlite(std::string path) : path_(std::move(path)) {
    const bool is_new = !std::filesystem::exists(path_);
    sqlite3* handle = nullptr;
    const int status =
        sqlite3_open_v2(path_.c_str(), &handle,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(handle);
    check(status);
    if (is_new) {
      using std::filesystem::perms;
      std::filesystem::permissions(path_, perms::owner_read | perms::owner_write);
    }
    sqlite3_busy_handler(handle, wait_for_lock, nullptr);
    query("PRAGMA synchronous = FULL");
    // The kernel caches the file too, and each commit of another node empties this cache anyway.
    query("PRAGMA cache_size = -256");
    query("PRAGMA journal_size_limit = 16777216");
  }

  std::vector<Row> query(std::string_view sql, Arguments arguments = {}) override {
    sqlite3_stmt* statement = prepare(sql);
    const std::unique_ptr<sqlite3_stmt, Calling<sqlite3_reset>> running(statement);
    bind(statement, arguments);
    std::vector<Row> rows;
    int status = SQLITE_OK;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) rows.push_back(read_row(statement));
    if (status != SQLITE_DONE) check(status);
    return rows;
  }

  void execute(std::string_view sql, Arguments arguments) override { query(sql, arguments); }
  void begin() override { query("BEGIN IMMEDIATE"); }
  void begin_reading() override { query("BEGIN"); }

  void begin_migration() override {
    query("PRAGMA journal_mode = WAL");
    begin();
  }

  bool has_table(const std::string& name) override {
    return first("SELECT 1 FROM sqlite_master WHERE name = $1", {name}).has_value();
  }

  std::int64_t now_ms() override {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
  }

 private:
  template <auto Function>
  struct Calling {
    void operator()(auto* handle) const { Function(handle); }
  };

  void check(int status) const {
    if (status == SQLITE_OK) return;
    throw DatabaseError(fmt::format("{}: {}", path_, sqlite3_errmsg(connection_.get())));
  }

  sqlite3_stmt* prepare(std::string_view sql) {
    if (const auto found = statements_.find(sql); found != statements_.end()) {
      return found->second.get();
    }
    // SQLite would number $2 and $1 by their order of appearance.
    std::string numbered(sql);
    std::ranges::replace(numbered, '$', '?');
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), numbered.c_str(), -1, &statement, nullptr));
    statements_[std::string(sql)].reset(statement);
    return statement;
  }

  void bind(sqlite3_stmt* statement, Arguments arguments) const {
    int index = 0;
    const Overloaded bind_next{
        [&](std::int64_t number) { return sqlite3_bind_int64(statement, ++index, number); },
        [&](std::string_view text) {
          return sqlite3_bind_text(statement, ++index, text.data(), text.size(), SQLITE_STATIC);
        },
        [&](ByteSpan bytes) {
          if (bytes.empty()) return sqlite3_bind_zeroblob(statement, ++index, 0);
          return sqlite3_bind_blob(statement, ++index, bytes.data(), bytes.size(), SQLITE_STATIC);
        }};
    for (const Argument& argument : arguments) check(std::visit(bind_next, argument.value));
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

  std::string path_;
  std::unique_ptr<sqlite3, Calling<sqlite3_close>> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Calling<sqlite3_finalize>>, std::less<>>
      statements_;
};

}  // namespace

std::unique_ptr<Database> open_sqlite(const std::string& path) {
  return std::make_unique<Sqlite>(path);
}

}  // namespace troupe::store
