#pragma once

#include <functional>
#include <memory>

#include "store/sql/database.hpp"

namespace troupe::store {

/// Where a node's database is, and how its process marks its connections.
struct DatabaseLocation {
  std::string url;  ///< Or the path of a SQLite file.
  Timing timing;
  std::string process_token;

  bool is_postgresql() const { return DatabaseOptions{url}.is_postgresql(); }
};

/// The LIKE pattern for the labels of all connections of a node's process.
std::string connections_of(const std::string& process_token);

/// How a piece of work on the database ended.
enum class AttemptResult : std::uint8_t {
  done,
  conflict,     ///< Nothing was stored. Try again at once.
  rejected,     ///< Nothing was stored, and the same work would fail again.
  unavailable,  ///< A commit may or may not have been stored.
  fenced,       ///< Nothing was stored, because this node is marked dead.
};

/// The node is marked dead, so it may store nothing more.
struct Fenced : std::runtime_error {
  Fenced() : std::runtime_error("this node is marked dead") {}
};

/// One of a node's connections to the database. It is opened again after a failure. Only one thread
/// may use it.
class Connection {
 public:
  /// `purpose` tells it from the other connections of the process, in logs and in PostgreSQL's
  /// lists.
  Connection(const DatabaseLocation& location, const std::string& purpose,
             bool has_short_timeouts = false);

  /// Calls `work` and leaves no transaction open, however that ends. Passes on what it throws.
  void use(const std::function<void(Database&)>& work);

  /// The same, but it reports a failure in its result and does not throw. It logs when the database
  /// becomes unavailable and when it is back.
  AttemptResult attempt(const std::function<void(Database&)>& work);

  /// Whether the last attempt found the database unavailable.
  bool is_unavailable() const { return is_unavailable_; }

  /// Why the last attempt failed.
  const std::string& failure() const { return failure_; }

 private:
  void open();

  DatabaseOptions options_;
  std::string purpose_;
  std::unique_ptr<Database> db_;
  bool was_ever_open_ = false;
  bool is_unavailable_ = false;
  std::string failure_;
};

}  // namespace troupe::store
