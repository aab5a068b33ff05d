#include "admin/connection_pool.hpp"

#include <fmt/format.h>

namespace troupe::admin {

void ConnectionPool::use(const std::function<void(store::Database&)>& work) {
  // The conflict may be with a dead node, whose locks are free once its lease has run out.
  const auto deadline = std::chrono::steady_clock::now() + location_.timing.lease;
  const auto release_on_exit = [this](store::Connection* used) {
    release(std::unique_ptr<store::Connection>(used));
  };
  const std::unique_ptr<store::Connection, decltype(release_on_exit)> connection(
      acquire().release(), release_on_exit);
  for (;;) {
    try {
      return connection->use(work);
    } catch (const store::Conflict&) {
      if (std::chrono::steady_clock::now() > deadline) throw;
    }
  }
}

std::unique_ptr<store::Connection> ConnectionPool::acquire() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty())
    return std::make_unique<store::Connection>(location_, fmt::format("api-{}", ++opened_));
  auto connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

void ConnectionPool::release(std::unique_ptr<store::Connection> connection) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(connection));
}

}  // namespace troupe::admin
