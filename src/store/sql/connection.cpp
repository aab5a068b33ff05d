#include "store/sql/connection.hpp"

#include <spdlog/spdlog.h>

#include <utility>

namespace troupe::store {

std::string connections_of(const std::string& process_token) {
  return fmt::format("troupe {} %", process_token);
}

Connection::Connection(const DatabaseLocation& location, const std::string& purpose,
                       bool is_impatient)
    : options_{location.url, location.timing,
               fmt::format("troupe {} {}", location.process_token, purpose), is_impatient},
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

Outcome Connection::attempt(const std::function<void(Database&)>& work) {
  const auto fail = [&](Outcome outcome, const std::exception& error) {
    failure_ = error.what();
    return outcome;
  };
  try {
    use(work);
    if (std::exchange(is_away_, false)) spdlog::info("the database is back ({})", purpose_);
    return Outcome::done;
  } catch (const Fenced& error) {
    return fail(Outcome::fenced, error);
  } catch (const Conflict& error) {
    return fail(Outcome::conflict, error);
  } catch (const Rejected& error) {
    return fail(Outcome::rejected, error);
  } catch (const DatabaseError& error) {
    if (!std::exchange(is_away_, true)) {
      spdlog::error("the database is away ({}): {}", purpose_, error.what());
    }
    return fail(Outcome::away, error);
  } catch (const std::exception& error) {
    // The store's rules could not read a row, and would fail on it again.
    return fail(Outcome::rejected, error);
  }
}

}  // namespace troupe::store
