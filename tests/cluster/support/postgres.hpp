#pragma once

#include <optional>
#include <string>

#include "cluster/support/process.hpp"

namespace troupe::harness {

struct PostgresOptions {
  Words settings;  ///< Such as "log_connections=on".
  Words launcher;  ///< Goes before the server's command.
};

/// A private, empty PostgreSQL server from Debian's package, with `fsync` on.
class Postgres {
 public:
  Postgres();

  std::uint16_t port() const { return ports_.first(); }
  std::string url() const { return url_at(port()); }
  /// For a node that reaches it through a relay.
  static std::string url_at(std::uint16_t port);

  /// Stops it as a crash would. `start` brings it back with its data.
  void stop() { server_.reset(); }
  void start();
  /// The options hold from now on.
  void restart(PostgresOptions options);
  /// Restarts it as a standby, which answers queries and takes no writes.
  void become_standby();
  /// Adds a superuser who must give this password, by SCRAM.
  void add_user(const std::string& name, const std::string& password);

  /// The log of the current run.
  std::string log() const { return server_->err(); }
  /// For a program that, like the server, refuses to run as root.
  const ProcessOptions& process_options() const { return process_options_; }

  /// The rows, one a line, with `|` between columns.
  std::string query(const std::string& sql) const;

 private:
  TempFolder data_;
  Ports ports_;
  ProcessOptions process_options_;
  PostgresOptions options_;
  std::optional<Process> server_;
};

}  // namespace troupe::harness
