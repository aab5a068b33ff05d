#include "failures/support/dumps.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <sstream>

namespace troupe::harness {
namespace {

std::string output_of_tool(const Words& command) {
  const Finished result = Process(command).wait();
  if (result.exit_code != 0) throw std::runtime_error(command[0] + " failed: " + result.err);
  return result.out;
}

}  // namespace

std::string released_dump(const Testbed& bed, const std::string& release) {
  return fixture_path(
      fmt::format("store-{}{}.sql", release, bed.is_on_sqlite() ? "" : "-postgresql"));
}

std::string run_sql(Testbed& bed, const std::string& sql) {
  if (!bed.is_on_sqlite()) return bed.postgres().query(sql);
  std::filesystem::create_directories(bed.data());
  return output_of_tool(
      {"/usr/bin/sqlite3", "-bail", "-cmd", ".timeout 5000", bed.data() + "/troupe.db", sql});
}

std::string dump_of(Testbed& bed) {
  if (bed.is_on_sqlite()) return run_sql(bed, ".dump");
  std::istringstream lines(
      output_of_tool({"/usr/bin/pg_dump", "--inserts", "--no-owner", bed.postgres().url()}));
  std::string dump;
  for (std::string line; std::getline(lines, line);) {
    // Some releases of pg_dump frame their output with commands that hold a random key.
    if (!line.empty() && !line.starts_with("--") && !line.starts_with('\\')) dump += line + '\n';
  }
  return dump;
}

void load_dump(Testbed& bed, const std::string& path) {
  run_sql(bed, fmt::format("{} '{}'", bed.is_on_sqlite() ? ".read" : "\\i", path));
}

}  // namespace troupe::harness
