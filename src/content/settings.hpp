#pragma once

#include <string>
#include <vector>

namespace troupe::content {

/// The names that mark a wall in a Tiled map, in lower case.
struct WallNames {
  std::vector<std::string> words{"collision", "blocking"};  ///< In layer names and object classes.
  std::vector<std::string> properties{"collides", "collision", "blocked", "solid"};  ///< Of tiles.
};

/// The contents of settings.csv, which says how the folder's other files are read.
struct Settings {
  std::string encoding = "UTF-8";
  WallNames walls;
};

}  // namespace troupe::content
