#pragma once

#include <mutex>
#include <vector>

#include "store/sql/connection.hpp"

namespace troupe::admin {

/// The database connections of the HTTP APIs. They are kept open, because opening one takes longer
/// than most requests. The pool never has more connections than the server has worker threads.
class ConnectionPool {
 public:
  explicit ConnectionPool(store::DatabaseLocation location) : location_(std::move(location)) {}

  /// Runs `work` with a connection, as store::Connection::use does. Any thread may call this. If
  /// `work` conflicts with another transaction, it is run again.
  void use(const std::function<void(store::Database&)>& work);

 private:
  std::unique_ptr<store::Connection> acquire();
  void release(std::unique_ptr<store::Connection> connection);

  store::DatabaseLocation location_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<store::Connection>> idle_;
  int opened_ = 0;
};

}  // namespace troupe::admin
