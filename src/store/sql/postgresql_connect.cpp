#include "store/sql/postgresql_connect.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <set>

namespace troupe::store::postgresql {
namespace {

constexpr const char* pooler_advice =
    "PostgreSQL is behind a pooler that shares connections, such as PgBouncer in transaction mode, "
    "which breaks prepared statements and session settings; connect directly, or use session mode";

// libpq's own errors would quote the password, or the part of it that it took for a host.
void check_url(const std::string& url) {
  PQconninfoOption* parsed = PQconninfoParse(url.c_str(), nullptr);
  PQconninfoFree(parsed);
  const std::string rest = url.substr(url.find("://") + 3);
  const std::size_t at = rest.substr(0, rest.find('?')).rfind('@');
  if (parsed == nullptr || (at != std::string::npos && rest.find_first_of("@/") < at)) {
    throw Misconfigured(
        "the PostgreSQL URL is malformed or has an unknown parameter; in a password, write % as "
        "%25, @ as %40 and / as %2F");
  }
}

// A failed connection has no error code, only the server's words.
bool is_misconfigured(const PGconn* connection) {
  const std::string_view message = PQerrorMessage(connection);
  const std::array signs{"authentication failed", "does not exist", "pg_hba.conf", "invalid "};
  return PQconnectionNeedsPassword(connection) == 1 ||
         std::ranges::any_of(signs,
                             [&](const char* sign) { return message.find(sign) != message.npos; });
}

Handle open_handle(const DatabaseOptions& options) {
  // The URL overrides what stands before it.
  const std::array<const char*, 6> keys{"connect_timeout", "target_session_attrs", "dbname",
                                        "client_encoding", "application_name"};
  const std::array<const char*, 6> values{"2", "read-write", options.location.c_str(), "UTF8",
                                          options.label.c_str()};
  Handle handle(PQconnectdbParams(keys.data(), values.data(), 1), PQfinish);
  if (PQstatus(handle.get()) == CONNECTION_OK) return handle;
  const std::string cause = describe(PQerrorMessage(handle.get()));
  if (is_misconfigured(handle.get())) throw Misconfigured(cause);
  throw DatabaseError(cause);
}

std::string backend_of(const Handle& handle) {
  const Result result(PQexec(handle.get(), "SELECT pg_backend_pid()"), PQclear);
  if (PQresultStatus(result.get()) != PGRES_TUPLES_OK) throw_error(result.get());
  return PQgetvalue(result.get(), 0, 0);
}

// Behind any pooler the server's process is not the one that was announced. In transaction mode,
// two clients that take turns are also served by one process, or one client by two.
void refuse_shared_backends(const Handle& first, const DatabaseOptions& options) {
  const std::string own = backend_of(first);
  if (own == std::to_string(PQbackendPID(first.get()))) return;
  const Handle second = open_handle(options);
  for (int turn = 0; turn < 3; ++turn) {
    if (backend_of(second) == own || backend_of(first) != own) throw Misconfigured(pooler_advice);
  }
}

std::string_view field_of(const PGresult* result, int field) {
  const char* value = PQresultErrorField(result, field);
  return value == nullptr ? "" : value;
}

}  // namespace

Handle connect(const DatabaseOptions& options) {
  check_url(options.location);
  Handle handle = open_handle(options);
  if (options.checks_for_pooler) refuse_shared_backends(handle, options);
  return handle;
}

std::string describe(const std::string& message) {
  return "PostgreSQL: " + boost::trim_copy(message.substr(0, message.find('\n')));
}

void throw_error(const PGresult* result) {
  const std::string cause = describe(PQresultErrorMessage(result));
  const std::string_view code = field_of(result, PG_DIAG_SQLSTATE);
  const std::string_view category = code.substr(0, 2);
  const bool is_about_a_statements_name = code == "42P05" || code == "26000";
  if (is_about_a_statements_name) throw Misconfigured(pooler_advice);

  // The user lacks a right or a schema, or another program's objects are in a migration's way.
  const std::set<std::string_view> about_setup{"42501", "3F000", "42P07", "42701", "2BP01"};
  if (about_setup.contains(code)) throw Misconfigured(cause);

  // Two nodes can make the same new account or service at once. Any other duplicate is a fault in
  // the data.
  const std::string_view table = field_of(result, PG_DIAG_TABLE_NAME);
  const bool is_race = code == "23505" && (table == "accounts" || table == "services");
  const bool is_lock_timeout = code == "55P03";
  if (is_race || is_lock_timeout || category == "40") throw Conflict(cause);

  // Bad values, constraints, limits, and what a trigger raises.
  const std::set<std::string_view> about_data{"22", "23", "54", "P0"};
  if (about_data.contains(category)) throw Rejected(cause);
  throw DatabaseError(cause);
}

}  // namespace troupe::store::postgresql
