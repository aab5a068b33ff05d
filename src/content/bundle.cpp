#include <memory>

#include "lua/library.hpp"
#include "troupe/content.hpp"

namespace troupe::content {

std::shared_ptr<const lua::Library> no_scripts() {
  static const auto empty = std::make_shared<const lua::Library>();
  return empty;
}

const Level* Bundle::level_for(std::int64_t exp) const {
  const Level* reached = nullptr;
  for (const Level& level : levels) {
    if (reached != nullptr && level.exp > exp) break;
    reached = &level;
  }
  return reached;
}

}  // namespace troupe::content
