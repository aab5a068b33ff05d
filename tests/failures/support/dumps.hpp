#pragma once

#include <string>

#include "failures/support/testbed.hpp"

/// Reaches a testbed's database with its own command-line tools, so no node needs to run.
namespace troupe::harness {

/// The path of a file in tests/fixtures.
inline std::string fixture_path(const std::string& name) {
  return TROUPE_SOURCE_DIR "/tests/fixtures/" + name;
}

/// The path of the dump that a release has left for the testbed's kind of database.
std::string released_dump(const Testbed& bed, const std::string& release);

/// Returns the rows, one on each line, with `|` between the columns. Throws if it fails.
std::string run_sql(Testbed& bed, const std::string& sql);

/// The whole database as SQL.
std::string dump_of(Testbed& bed);

/// Fills the empty database from a file with such SQL.
void load_dump(Testbed& bed, const std::string& path);

}  // namespace troupe::harness
