#include <libpq-fe.h>
#include <poll.h>

#include <boost/algorithm/string/trim.hpp>
#include <boost/endian/conversion.hpp>
#include <map>

#include "core/overloaded.hpp"
#include "store/database.hpp"

namespace troupe::store {
namespace {

constexpr Oid bytea_type = 17;
constexpr Oid bigint_type = 20;
constexpr Oid integer_type = 23;
constexpr Oid text_type = 25;
constexpr int binary_format = 1;

/// A server that is silent for this long is taken for gone.
constexpr int silence_ms = 2500;

/// A statement's arguments, as the arrays that libpq takes.
struct Parameters {
  explicit Parameters(Arguments arguments) : formats(arguments.size(), binary_format) {
    numbers.reserve(arguments.size());
    const Overloaded add_next{
        [&](std::int64_t number) {
          add(bigint_type, &numbers.emplace_back(boost::endian::native_to_big(number)), 8);
        },
        [&](std::string_view text) { add(text_type, text.data(), text.size()); },
        [&](ByteSpan bytes) { add(bytea_type, bytes.data(), bytes.size()); }};
    for (const Argument& argument : arguments) std::visit(add_next, argument.value);
  }

  void add(Oid type, const void* data, std::size_t size) {
    types.push_back(type);
    values.push_back(size == 0 ? "" : static_cast<const char*>(data));
    sizes.push_back(static_cast<int>(size));
  }

  std::vector<int> formats;
  std::vector<std::int64_t> numbers;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> sizes;
};

Row::Field read_field(const PGresult* result, int row, int column) {
  const char* data = PQgetvalue(result, row, column);
  const auto* bytes = reinterpret_cast<const unsigned char*>(data);
  switch (PQftype(result, column)) {
    case bigint_type:
      return boost::endian::load_big_s64(bytes);
    case integer_type:
      return boost::endian::load_big_s32(bytes);
    default:
      return std::string(data, PQgetlength(result, row, column));
  }
}

std::vector<Row> read_rows(const PGresult* result) {
  std::vector<Row> rows;
  for (int row = 0; row < PQntuples(result); ++row) {
    std::vector<Row::Field> fields(PQnfields(result));
    for (int column = 0; auto& field : fields) field = read_field(result, row, column++);
    rows.emplace_back(std::move(fields));
  }
  return rows;
}

/// Uses libpq's pipeline mode: statements without results cost no round trip of their own.
class Postgresql final : public Database {
 public:
  explicit Postgresql(const std::string& url) {
    const char* const keys[] = {"connect_timeout", "client_encoding", "dbname", nullptr};
    const char* const values[] = {"2", "UTF8", url.c_str(), nullptr};
    connection_.reset(PQconnectdbParams(keys, values, 1));
    check(PQstatus(connection()) == CONNECTION_OK);
    check(PQsetnonblocking(connection(), 1) == 0 && PQenterPipelineMode(connection()) == 1);
    // A node that stops inside a transaction must let go of its locks before others' leases end.
    execute("SET idle_in_transaction_session_timeout = 1000", {});
    execute("SET lock_timeout = 1500", {});
    // A plan made while a table was small would go on scanning it as it grows.
    execute("SET enable_seqscan = off", {});
    execute("SET jit = off", {});
    query("SET client_min_messages = error");
  }

  std::vector<Row> query(std::string_view sql, Arguments arguments = {}) override {
    send(sql, arguments);
    return collect();
  }

  void execute(std::string_view sql, Arguments arguments) override {
    send(sql, arguments);
    // The server answers in large blocks, so a long pipeline would pass for silence.
    if (++unanswered_ == 200) collect();
  }

  void begin() override { execute("BEGIN", {}); }
  void begin_reading() override { execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", {}); }

  void begin_migration() override {
    begin();
    query("SELECT pg_advisory_xact_lock(7700)");
  }

  bool has_table(const std::string& name) override {
    return first("SELECT 1 FROM pg_tables WHERE tablename = $1 AND schemaname = current_schema()",
                 {name})
        .has_value();
  }

  std::int64_t now_ms() override {
    return number("SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)");
  }

 private:
  PGconn* connection() const { return connection_.get(); }

  void check(bool succeeded) const {
    if (!succeeded) fail(PQerrorMessage(connection()));
  }

  [[noreturn]] static void fail(const std::string& cause) {
    throw DatabaseError("PostgreSQL: " + boost::trim_copy(cause.substr(0, cause.find('\n'))));
  }

  void send(std::string_view sql, Arguments arguments) {
    const Parameters parameters(arguments);
    const int count = static_cast<int>(arguments.size());
    auto statement = statements_.find(sql);
    if (statement == statements_.end()) {
      statement = statements_.emplace(sql, std::to_string(statements_.size())).first;
      check(PQsendPrepare(connection(), statement->second.c_str(), statement->first.c_str(), count,
                          parameters.types.data()) == 1);
    }
    check(PQsendQueryPrepared(connection(), statement->second.c_str(), count,
                              parameters.values.data(), parameters.sizes.data(),
                              parameters.formats.data(), binary_format) == 1);
  }

  /// Waits for everything sent, and returns the last statement's rows.
  std::vector<Row> collect() {
    check(PQpipelineSync(connection()) == 1);
    unanswered_ = 0;
    for (std::vector<Row> rows;;) {
      while (PQisBusy(connection()) == 1) exchange();
      const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQgetResult(connection()),
                                                                 PQclear);
      check(PQstatus(connection()) == CONNECTION_OK);
      if (!result) continue;
      const ExecStatusType status = PQresultStatus(result.get());
      if (status == PGRES_PIPELINE_SYNC) return rows;
      if (status == PGRES_FATAL_ERROR) fail(PQresultErrorMessage(result.get()));
      rows = read_rows(result.get());
    }
  }

  void exchange() {
    const int unsent = PQflush(connection());
    check(unsent >= 0);
    pollfd socket{PQsocket(connection()), static_cast<short>(POLLIN | (unsent > 0 ? POLLOUT : 0))};
    if (poll(&socket, 1, silence_ms) == 0) fail("the server does not answer");
    check(PQconsumeInput(connection()) == 1);
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, PQfinish};
  std::map<std::string, std::string, std::less<>> statements_;
  int unanswered_ = 0;
};

}  // namespace

std::unique_ptr<Database> open_postgresql(const std::string& url) {
  return std::make_unique<Postgresql>(url);
}

}  // namespace troupe::store
