#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/bytes.hpp"

namespace troupe::store {

/// The database did not do what was asked. The connection is of no further use.
struct DatabaseError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A parameter of a statement. No column is ever NULL: 0 or empty stands for none.
struct Argument {
  Argument(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  Argument(const char* text) : value(std::string_view(text)) {}
  Argument(const std::string& text) : value(std::string_view(text)) {}
  Argument(const Bytes& bytes) : value(ByteSpan(bytes)) {}

  std::variant<std::int64_t, std::string_view, ByteSpan> value;
};

using Arguments = std::initializer_list<Argument>;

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

/// A connection to SQLite or PostgreSQL, which take the same SQL with parameters $1 to $n.
/// Statements are prepared once. Calls block, for a bounded time, and throw DatabaseError.
class Database {
 public:
  virtual ~Database() = default;

  virtual std::vector<Row> query(std::string_view sql, Arguments arguments = {}) = 0;

  /// Only in a transaction. It may return before the statement has run; a later call then throws.
  virtual void execute(std::string_view sql, Arguments arguments = {}) = 0;

  /// Starts a transaction that writes.
  virtual void begin() = 0;

  /// Starts a transaction whose queries all see one moment.
  virtual void begin_reading() = 0;

  /// Starts a transaction that changes tables. No other such one runs meanwhile.
  virtual void begin_migration() = 0;

  virtual bool has_table(const std::string& name) = 0;

  /// The clock that judges every lease and deadline, in milliseconds since 1970.
  virtual std::int64_t now_ms() = 0;

  void commit() { query("COMMIT"); }

  std::optional<Row> first(std::string_view sql, Arguments arguments = {}) {
    return first_of(query(sql, arguments));
  }

  /// For a query that always gives one number.
  std::int64_t number(std::string_view sql, Arguments arguments = {}) {
    return query(sql, arguments).at(0).number();
  }
};

std::unique_ptr<Database> open_sqlite(const std::string& path);
std::unique_ptr<Database> open_postgresql(const std::string& url);

/// `location` is a postgresql:// URL or the path of a SQLite file.
inline std::unique_ptr<Database> open_database(const std::string& location) {
  const bool is_url = location.starts_with("postgresql://") || location.starts_with("postgres://");
  return is_url ? open_postgresql(location) : open_sqlite(location);
}

}  // namespace troupe::store
