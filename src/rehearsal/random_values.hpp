#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "troupe/content.hpp"
#include "troupe/core.hpp"

namespace troupe::rehearsal {

/// Makes random values for the messages of a game about which nothing is known. To get past a
/// handler's first checks, they use the field names and the quoted words in its script, the
/// players' names, and the keys of the content's tables.
class RandomValues {
 public:
  RandomValues(std::string_view source, const content::Bundle& content, int players);

  /// Draws a value that a client could send.
  Value draw(Random& random) const;

 private:
  nlohmann::json draw_entry(Random& random) const;

  std::vector<std::string> fields_;
  std::vector<std::string> words_;
  int players_;
};

}  // namespace troupe::rehearsal
