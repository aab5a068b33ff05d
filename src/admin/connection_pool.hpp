#pragma once

#include <mutex>
#include <vector>

#include "store/sql/connection.hpp"

namespace troupe::admin {

/// The database connections of the HTTP APIs. Opening one takes longer than most requests, so they
/// are kept. There are as many as requests have ever run at once, which the workers bound.
class ConnectionPool {
 public:
  explicit ConnectionPool(store::DatabaseLocation location) : location_(std::move(location)) {}

  /// Lends `work` a connection, as store::Connection::use does. Any thread may call it. `work` is
  /// called again if it loses a race with another transaction.
  void use(const std::function<void(store::Database&)>& work);

 private:
  std::unique_ptr<store::Connection> take();
  void put_back(std::unique_ptr<store::Connection> connection);

  store::DatabaseLocation location_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<store::Connection>> idle_;
  int opened_ = 0;
};

}  // namespace troupe::admin
