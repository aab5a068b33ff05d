#include "store/sql/connection.hpp"

#include <spdlog/spdlog.h>

#include <utility>

namespace troupe::store {

std::string connections_of(const std::string& process_token) {
  return fmt::format("troupe {} %", process_token);
}

Connection::Connection(const DatabaseLocation& location, const std::string& purpose,
                       bool has_short_timeouts)
    : options_{location.url, location.timing,
               fmt::format("troupe {} {}", location.process_token, purpose), has_short_timeouts},
      purpose_(purpose) {}

void Connection::open() {
  db_.reset();
  db_ = open_database(options_);
  // If the last connection was cut silently, its backend still holds its locks.
  if (!std::exchange(was_ever_open_, true)) return;
  db_->end_connections(options_.label);
  db_->sync();
}

void Connection::use(const std::function<void(Database&)>& work) {
  try {
    if (!db_ || !db_->is_usable()) open();
    work(*db_);
    db_->roll_back();
  } catch (const DatabaseError&) {
    db_.reset();
    throw;
  } catch (...) {
    // If the rollback fails too, the connection is closed.
    auto db = std::move(db_);
    if (db && db->is_usable()) {
      db->roll_back();
      db_ = std::move(db);
    }
    throw;
  }
}

AttemptResult Connection::attempt(const std::function<void(Database&)>& work) {
  const auto fail = [&](AttemptResult outcome, const std::exception& error) {
    failure_ = error.what();
    return outcome;
  };
  try {
    use(work);
    if (std::exchange(is_unavailable_, false)) spdlog::info("the database is back ({})", purpose_);
    return AttemptResult::done;
  } catch (const Fenced& error) {
    return fail(AttemptResult::fenced, error);
  } catch (const Conflict& error) {
    return fail(AttemptResult::conflict, error);
  } catch (const Rejected& error) {
    return fail(AttemptResult::rejected, error);
  } catch (const DatabaseError& error) {
    if (!std::exchange(is_unavailable_, true)) {
      spdlog::error("the database is away ({}): {}", purpose_, error.what());
    }
    return fail(AttemptResult::unavailable, error);
  } catch (const std::exception& error) {
    // The code in `work` could not read a row, and would fail on it again.
    return fail(AttemptResult::rejected, error);
  }
}

}  // namespace troupe::store
