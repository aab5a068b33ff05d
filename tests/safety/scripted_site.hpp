#pragma once

#include "safety/site.hpp"

namespace troupe::harness {

/// A site on tests/fixtures/operating, whose services fall asleep after a second.
class ScriptedSite : public Site {
 public:
  explicit ScriptedSite(Store store = Store::sqlite, int nodes = 1, const Words& options = {})
      : Site(Words{"--empty-room-seconds", "1"} + options, nodes, store,
             TROUPE_SOURCE_DIR "/tests/fixtures/operating") {}

  Reply mail(const Json& to, const std::string& name, const Json& message) {
    return backend("POST", "mail", {{"to", to}, {"name", name}, {"message", message}});
  }

  void wait_until_asleep() {
    wait_for("the services to sleep", [&] { return count("rooms WHERE is_service = 1") == 0; });
  }
};

inline void expect_refusal(const Reply& reply, int status, const std::string& cause) {
  EXPECT_EQ(reply.status, status) << cause;
  EXPECT_THAT(reply.body.value("error", ""), HasSubstr(cause));
}

inline std::string nested_lists(std::size_t depth) {
  return std::string(depth, '[') + std::string(depth, ']');
}

}  // namespace troupe::harness
