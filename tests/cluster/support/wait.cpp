#include "cluster/support/wait.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <stdexcept>

namespace troupe::harness {

boost::asio::io_context& loop() {
  static boost::asio::io_context context(1);
  static const auto keeps_it_running = boost::asio::make_work_guard(context);
  return context;
}

bool eventually(const std::function<bool()>& condition, TimeSpan timeout) {
  const auto deadline = Clock::now() + timeout;
  while (!condition()) {
    if (Clock::now() >= deadline) return false;
    pass_time(2ms);
  }
  return true;
}

void wait_for(const std::string& what, const std::function<bool()>& condition, TimeSpan timeout) {
  if (!eventually(condition, timeout)) throw std::runtime_error("timed out waiting for " + what);
}

void pass_time(TimeSpan span) {
  loop().run_for(span);
}

}  // namespace troupe::harness
