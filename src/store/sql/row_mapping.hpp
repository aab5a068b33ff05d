#pragma once

#include <fmt/format.h>

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "store/sql/database.hpp"

/// Reads and writes whole rows as structs. The statements are made from a Table, which lists the
/// columns once.
namespace troupe::store {

/// A specialization has the table's `name`, and a function `columns(row, each)`. That calls `each`
/// with the name and the field of every column, the primary key first.
template <class Type>
struct Table;

/// Such a table has one more column, `search_text`. It is computed from the row, and is never read
/// back.
template <class Type>
concept Searchable = requires(const Type& row) { Table<Type>::search_text(row); };

template <class Type>
const std::vector<const char*>& column_names() {
  static const auto names = [] {
    std::vector<const char*> all;
    const Type row;
    Table<Type>::columns(row, [&](const char* name, const auto&) { all.push_back(name); });
    return all;
  }();
  return names;
}

template <class Type>
std::string column_list() {
  return fmt::format("{}", fmt::join(column_names<Type>(), ", "));
}

/// Reads the table's columns from a result, and leaves any further ones for the caller.
template <class Type>
Type read_fields(Row& in) {
  Type row;
  Table<Type>::columns(row, [&]<class Field>(const char*, Field& field) {
    if constexpr (Numeric<Field>) {
      field = in.number<Field>();
    } else if constexpr (std::is_same_v<Field, Bytes>) {
      field = in.bytes();
    } else {
      field = in.text();
    }
  });
  return row;
}

/// Queues a query for whole rows. `condition` is all that follows WHERE.
template <class Type, class Take>
void select_rows(Database& db, std::string_view condition, Arguments arguments, Take take) {
  static const auto head =
      fmt::format("SELECT {} FROM {} WHERE ", column_list<Type>(), Table<Type>::name);
  db.select(head + std::string(condition), arguments,
            [take](Row& row) mutable { take(read_fields<Type>(row)); });
}

template <class Type>
std::vector<Type> query_rows(Database& db, std::string_view condition, Arguments arguments = {}) {
  std::vector<Type> rows;
  select_rows<Type>(db, condition, arguments, [&](Type row) { rows.push_back(std::move(row)); });
  db.sync();
  return rows;
}

/// Gathers rows and writes them with one statement. It refers to the rows, so they must outlive it.
template <class Type>
class RowWriter {
 public:
  RowWriter() = default;
  explicit RowWriter(const std::vector<Type>& rows) {
    for (const Type& row : rows) add(row);
  }

  void add(const Type& row) {
    Table<Type>::columns(row, [&](const char*, const auto& field) { cells_.emplace_back(field); });
    if constexpr (Searchable<Type>) {
      cells_.emplace_back(search_texts_.emplace_back(Table<Type>::search_text(row)));
    }
  }

  void insert(Database& db, std::string_view on_conflict = "") const {
    static const auto head =
        fmt::format("INSERT INTO {} ({})", Table<Type>::name, fmt::join(written_columns(), ", "));
    db.insert(head, cells_, written_columns().size(), on_conflict);
  }

  /// Adds the rows, or replaces those with the same key. Unlike an UPDATE from a list, it has no
  /// join that could be planned badly.
  void upsert(Database& db) const {
    static const auto on_conflict = [] {
      const auto& names = written_columns();
      std::vector<std::string> updates;
      for (const char* name : std::span(names).subspan(1)) {
        updates.push_back(fmt::format("{0} = excluded.{0}", name));
      }
      return fmt::format("ON CONFLICT ({}) DO UPDATE SET {}", names[0], fmt::join(updates, ", "));
    }();
    insert(db, on_conflict);
  }

 private:
  static const std::vector<const char*>& written_columns() {
    static const auto names = [] {
      std::vector<const char*> all = column_names<Type>();
      if (Searchable<Type>) all.push_back("search_text");
      return all;
    }();
    return names;
  }

  std::vector<Argument> cells_;
  std::deque<std::string> search_texts_;  ///< Some of the cells refer to these.
};

}  // namespace troupe::store
