#include <fmt/format.h>
#include <poll.h>

#include <deque>
#include <map>

#include "store/sql/locks.hpp"
#include "store/sql/postgresql_connect.hpp"
#include "store/sql/postgresql_values.hpp"

namespace troupe::store {
namespace postgresql {
namespace {

// The server sends a pipeline's results in large blocks. It is asked to flush them after this many
// statements or rows, so that a long pipeline is not mistaken for a silent server.
constexpr std::size_t work_between_answers = 1000;

// One statement of a migration may rewrite a large table, and the server says nothing meanwhile.
constexpr Timing::Span migration_silence = std::chrono::minutes(30);

std::vector<std::pair<const char*, std::string>> session_settings(const DatabaseOptions& options) {
  const Timing& timing = options.timing;
  const auto lock_wait =
      options.has_short_timeouts ? timing.heartbeat_interval() * 2 : timing.lock_wait();
  return {{"lock_timeout", std::to_string(lock_wait.count())},
          // This frees the locks of a node that stops between two round trips. One that stops
          // inside a pipeline keeps them, until another node or the keepalives end its backend.
          {"idle_in_transaction_session_timeout", std::to_string(timing.lock_wait().count())},
          {"tcp_keepalives_idle", "10"},
          {"tcp_keepalives_interval", "2"},
          {"tcp_keepalives_count", "5"},
          {"tcp_user_timeout", "20000"},
          {"default_transaction_isolation", "read committed"},
          // Each statement is planned once. A plan made while a table was small must not go on
          // scanning it as it grows.
          {"plan_cache_mode", "force_generic_plan"},
          {"enable_seqscan", "off"},
          {"jit", "off"},
          {"client_min_messages", "error"}};
}

/// Uses libpq's pipeline mode, in which statements are sent without waiting for their results.
class Postgresql final : public Database {
 public:
  explicit Postgresql(const DatabaseOptions& options)
      : handle_(connect(options)),
        silence_(options.has_short_timeouts ? options.timing.late_after()
                                            : options.timing.database_silence()) {
    check(PQsetnonblocking(connection(), 1) == 0 && PQenterPipelineMode(connection()) == 1);
    for (const auto& [name, value] : session_settings(options)) {
      send("SELECT set_config($1, $2, false)", Parameters({name, value}), nullptr);
    }
    Postgresql::sync();
  }

  void select(std::string_view sql, Arguments arguments, OnRow on_row) override {
    send(sql, Parameters(arguments), std::move(on_row));
  }

  void insert(std::string_view head, std::span<const Argument> cells, std::size_t width,
              std::string_view tail) override {
    if (cells.empty()) return;
    std::string sql = fmt::format("{} SELECT * FROM unnest($1", head);
    for (std::size_t column = 2; column <= width; ++column) sql += fmt::format(", ${}", column);
    sql += fmt::format(") {}", tail);
    while (!cells.empty()) {
      const std::size_t rows = std::min(cells.size() / width, work_between_answers);
      unanswered_work_ += rows;
      send(sql, Parameters(cells.first(rows * width), width), nullptr);
      cells = cells.subspan(rows * width);
    }
  }

  void sync() override {
    check(!has_failed_ && PQpipelineSync(connection()) == 1);
    unanswered_work_ = 0;
    has_failed_ = true;  // Until all results are read, also if a caller's function throws.
    const std::deque<OnRow> waiting = std::exchange(waiting_, {});
    for (const OnRow& on_row : waiting) {
      const Result result = next_result();
      if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) throw_error(result.get());
      for (int index = 0; on_row && index < PQntuples(result.get()); ++index) {
        Row row = read_row(result.get(), index);
        on_row(row);
      }
    }
    // Statements outside a transaction are committed only now.
    const Result end = next_result();
    if (PQresultStatus(end.get()) != PGRES_PIPELINE_SYNC) throw_error(end.get());
    has_failed_ = false;
    if (PQtransactionStatus(connection()) == PQTRANS_IDLE) is_migrating_ = false;
  }

  void begin(Durability durability) override {
    execute("BEGIN");
    if (durability == Durability::may_be_lost) execute("SET LOCAL synchronous_commit = off");
  }

  void begin_reading() override { execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"); }

  void begin_migration() override {
    begin(Durability::durable);
    lock({lock_key::migration}, LockMode::exclusive);
    sync();
    is_migrating_ = true;
  }

  void roll_back() override {
    if (waiting_.empty() && PQtransactionStatus(connection()) == PQTRANS_IDLE) return;
    // The callers of the waiting statements have returned, so their functions must not be called.
    for (OnRow& on_row : waiting_) on_row = nullptr;
    query("ROLLBACK");
  }

  void lock(const Argument::Numbers& keys, LockMode mode) override {
    if (keys.empty()) return;
    execute(mode == LockMode::shared
                ? "SELECT pg_advisory_xact_lock_shared(key) FROM unnest($1) AS key"
                : "SELECT pg_advisory_xact_lock(key) FROM unnest($1) AS key",
            {Argument(keys)});
  }

  void create_sequence(const std::string& name, std::int64_t last) override {
    execute(fmt::format("CREATE SEQUENCE {} START {}", name, last + 1));
  }

  void next_numbers(const std::string& sequence, std::size_t count,
                    std::function<void(std::int64_t)> on_number) override {
    select(fmt::format("SELECT nextval('{}') FROM generate_series(1, $1)", sequence), {count},
           [on_number = std::move(on_number)](Row& row) { on_number(row.number()); });
  }

  void end_connections(const std::string& pattern) override {
    execute(R"(SELECT pg_terminate_backend(pid) FROM pg_stat_get_activity(NULL)
               WHERE application_name LIKE $1 AND pid <> pg_backend_pid()
                 AND pg_has_role(usesysid, 'USAGE'))",
            {pattern});
  }

  void read_clock(std::int64_t& now) override {
    select("SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)", {},
           [&now](Row& row) { now = row.number(); });
  }

  bool has_table(const std::string& name) override {
    return first("SELECT 1 FROM pg_tables WHERE tablename = $1 AND schemaname = current_schema()",
                 {name})
        .has_value();
  }

  // An idle connection becomes readable only when the server closes it.
  bool is_usable() override {
    pollfd socket{PQsocket(connection()), POLLRDHUP};
    return !has_failed_ && poll(&socket, 1, 0) == 0;
  }

  bool has_one_writer() const override { return false; }

 private:
  PGconn* connection() const { return handle_.get(); }

  void check(bool succeeded) {
    if (succeeded) return;
    has_failed_ = true;
    throw DatabaseError(describe(PQerrorMessage(connection())));
  }

  void send(std::string_view sql, const Parameters& parameters, OnRow on_row) {
    auto statement = statements_.find(sql);
    if (statement == statements_.end()) {
      statement = statements_.emplace(sql, std::to_string(statements_.size())).first;
      check(PQsendPrepare(connection(), statement->second.c_str(), statement->first.c_str(),
                          parameters.count(), parameters.types.data()) == 1);
      waiting_.emplace_back();
    }
    const std::vector<int> formats(parameters.count(), binary_format);
    check(PQsendQueryPrepared(connection(), statement->second.c_str(), parameters.count(),
                              parameters.values.data(), parameters.sizes.data(), formats.data(),
                              binary_format) == 1);
    waiting_.push_back(std::move(on_row));
    if (++unanswered_work_ < work_between_answers) return;
    unanswered_work_ = 0;
    check(PQsendFlushRequest(connection()) == 1);
  }

  // libpq gives a null between the results of two statements.
  Result next_result() {
    for (;;) {
      while (PQisBusy(connection()) == 1) exchange();
      Result result(PQgetResult(connection()), PQclear);
      if (result) return result;
      check(PQstatus(connection()) == CONNECTION_OK);
    }
  }

  void exchange() {
    const int unsent = PQflush(connection());
    check(unsent >= 0);
    // Sending can read what has arrived.
    if (PQisBusy(connection()) == 0) return;
    pollfd socket{PQsocket(connection()), static_cast<short>(POLLIN | (unsent > 0 ? POLLOUT : 0))};
    const Timing::Span timeout = is_migrating_ ? migration_silence : silence_;
    if (poll(&socket, 1, static_cast<int>(timeout.count())) == 0) {
      throw DatabaseError(describe("the server does not answer"));
    }
    check(PQconsumeInput(connection()) == 1);
  }

  Handle handle_;
  Timing::Span silence_;
  std::map<std::string, std::string, std::less<>> statements_;  ///< Each one's name.
  std::deque<OnRow> waiting_;                                   ///< One for each result to come.
  std::size_t unanswered_work_ = 0;
  bool has_failed_ = false;
  bool is_migrating_ = false;
};

}  // namespace
}  // namespace postgresql

std::unique_ptr<Database> open_postgresql(const DatabaseOptions& options) {
  return std::make_unique<postgresql::Postgresql>(options);
}

}  // namespace troupe::store
