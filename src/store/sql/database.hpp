#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "store/timing.hpp"
#include "troupe/core.hpp"

namespace troupe::store {

/// The database did not do what was asked. The connection is of no further use.
struct DatabaseError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The transaction lost a race with another, or waited too long for its lock. Try it again.
struct Conflict : DatabaseError {
  using DatabaseError::DatabaseError;
};

/// The database refuses the data itself, so trying again would not help.
struct Rejected : DatabaseError {
  using DatabaseError::DatabaseError;
};

/// The location, the password, the user's rights or the pooler is wrong, so waiting would not help.
struct Misconfigured : DatabaseError {
  using DatabaseError::DatabaseError;
};

template <class Type>
concept Numeric = std::integral<Type> || std::is_enum_v<Type>;

/// A parameter of a statement. It refers to a text or to bytes, and does not own them. No column is
/// ever NULL: 0 or empty stands for none.
struct Argument {
  using Numbers = std::vector<std::int64_t>;
  using Texts = std::vector<std::string_view>;

  Argument(Numeric auto number) : value(static_cast<std::int64_t>(number)) {}
  Argument(const char* text) : value(std::string_view(text)) {}
  Argument(const std::string& text) : value(std::string_view(text)) {}
  Argument(const Bytes& bytes) : value(ByteSpan(bytes)) {}
  explicit Argument(Numbers list) : value(std::move(list)) {}
  explicit Argument(Texts list) : value(std::move(list)) {}

  std::variant<std::int64_t, std::string_view, ByteSpan, Numbers, Texts> value;
};

using Arguments = std::initializer_list<Argument>;

/// The numbers or texts of a range, as the parameter of `= ANY($n)`.
template <class Range>
Argument list_of(const Range& range) {
  using List =
      std::conditional_t<Numeric<typename Range::value_type>, Argument::Numbers, Argument::Texts>;
  return Argument(List(range.begin(), range.end()));
}

/// One row of a result, read from left to right.
class Row {
 public:
  using Field = std::variant<std::int64_t, std::string>;

  explicit Row(std::vector<Field> fields) : fields_(std::move(fields)) {}

  template <class Number = std::int64_t>
  Number number() {
    return static_cast<Number>(std::get<std::int64_t>(fields_.at(next_++)));
  }
  std::string text() { return std::move(std::get<std::string>(fields_.at(next_++))); }
  Bytes bytes() { return copy_of(bytes_of(text())); }

 private:
  std::vector<Field> fields_;
  std::size_t next_ = 0;
};

template <class Item>
std::optional<Item> first_of(std::vector<Item> items) {
  return items.empty() ? std::nullopt : std::optional(std::move(items.front()));
}

/// A connection to SQLite or PostgreSQL. Both take the same SQL, written as for PostgreSQL, with
/// the parameters $1 to $n. Calls block, for a bounded time, and throw DatabaseError.
///
/// Only sync() and the functions that return a result wait for the database. All others may just
/// queue their statement, so any number of them share one round trip.
class Database {
 public:
  using OnRow = std::function<void(Row&)>;

  enum class Durability : std::uint8_t { durable, may_be_lost };
  enum class LockMode : std::uint8_t { shared, exclusive };

  virtual ~Database() = default;

  /// `on_row` is called for each row of the result, before the next sync() returns.
  virtual void select(std::string_view sql, Arguments arguments, OnRow on_row) = 0;

  /// Inserts many rows with one statement: `head`, then the rows, then `tail`. `cells` holds the
  /// rows one after another, each of `width` cells.
  virtual void insert(std::string_view head, std::span<const Argument> cells, std::size_t width,
                      std::string_view tail) = 0;

  /// Waits until all queued statements have run.
  virtual void sync() = 0;

  /// Starts a transaction that writes.
  virtual void begin(Durability durability = Durability::durable) = 0;

  /// Starts a transaction whose queries all see one moment.
  virtual void begin_reading() = 0;

  /// Starts a transaction that changes tables. No other such one runs meanwhile.
  virtual void begin_migration() = 0;

  /// Ends any open transaction without storing it.
  virtual void roll_back() = 0;

  /// Takes locks that belong to no row, in the order given, until the transaction ends. Those who
  /// wait for one form a queue. SQLite has one writer at a time, and needs none.
  virtual void lock(const Argument::Numbers& keys, LockMode mode) = 0;

  /// A sequence gives rising numbers, from `last` + 1, and makes no transaction wait.
  virtual void create_sequence(const std::string& name, std::int64_t last) = 0;
  virtual void next_numbers(const std::string& sequence, std::size_t count,
                            std::function<void(std::int64_t)> on_number) = 0;

  /// Ends the other connections whose label matches a LIKE pattern, which frees their locks.
  virtual void end_connections(const std::string& pattern) = 0;

  /// Reads the database's wall clock, in milliseconds since 1970.
  virtual void read_clock(std::int64_t& now) = 0;

  virtual bool has_table(const std::string& name) = 0;

  /// False if the connection has failed, or the server is known to have closed it. It does not
  /// wait.
  virtual bool is_usable() = 0;

  /// Whether all writers of the database take turns, as on SQLite.
  virtual bool has_one_writer() const = 0;

  void execute(std::string_view sql, Arguments arguments = {}) { select(sql, arguments, nullptr); }

  std::vector<Row> query(std::string_view sql, Arguments arguments = {}) {
    std::vector<Row> rows;
    select(sql, arguments, [&](Row& row) { rows.push_back(std::move(row)); });
    sync();
    return rows;
  }

  std::optional<Row> first(std::string_view sql, Arguments arguments = {}) {
    return first_of(query(sql, arguments));
  }

  /// For a query that always gives one number.
  std::int64_t number(std::string_view sql, Arguments arguments = {}) {
    return query(sql, arguments).at(0).number();
  }

  std::int64_t now_ms() {
    std::int64_t now = 0;
    read_clock(now);
    sync();
    return now;
  }

  void commit() { query("COMMIT"); }
};

struct DatabaseOptions {
  std::string location;  ///< A postgresql:// URL or the path of a SQLite file.
  Timing timing;
  std::string label = "troupe";  ///< PostgreSQL shows it as the application_name.

  /// For the lease's connection. A heartbeat that waited as long as other work would come too late.
  bool has_short_timeouts = false;

  /// For a node's first connection. The check's queries have no time limit.
  bool checks_for_pooler = false;

  bool is_postgresql() const {
    return location.starts_with("postgresql://") || location.starts_with("postgres://");
  }
};

std::unique_ptr<Database> open_sqlite(const DatabaseOptions& options);
std::unique_ptr<Database> open_postgresql(const DatabaseOptions& options);

inline std::unique_ptr<Database> open_database(const DatabaseOptions& options) {
  return options.is_postgresql() ? open_postgresql(options) : open_sqlite(options);
}

}  // namespace troupe::store
