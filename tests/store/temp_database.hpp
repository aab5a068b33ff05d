#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "store/sql/database.hpp"
#include "store/sql/migrations.hpp"

namespace troupe::store {

/// A test with a new SQLite database that has all the tables.
struct WithDatabase : testing::Test {
  WithDatabase() { migrate(*db); }

  ~WithDatabase() override {
    db.reset();
    std::filesystem::remove_all(folder);
  }

  static std::string make_folder() {
    std::string path = testing::TempDir() + "troupe-store-XXXXXX";
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
    return path;
  }

  std::string folder = make_folder();
  std::unique_ptr<Database> db = open_sqlite({folder + "/troupe.db"});
};

}  // namespace troupe::store
