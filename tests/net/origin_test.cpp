#include "net/origin.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace troupe::net {
namespace {

TEST(Origin, TheServersOwnHostAndProgramsNeedNoListing) {
  EXPECT_TRUE(is_allowed_origin("", "play.example:7701", {}));
  EXPECT_TRUE(is_allowed_origin("https://PLAY.example", "play.example:7701", {}));
  EXPECT_TRUE(is_allowed_origin("http://localhost:5173", "[::1]:7701", {}));
  EXPECT_FALSE(is_allowed_origin("https://play.example.evil.example", "play.example", {}));
  EXPECT_FALSE(is_allowed_origin("https://play.example@evil.example", "play.example", {}));
  EXPECT_FALSE(is_allowed_origin("null", "play.example", {}));
}

TEST(Origin, AListedOneMustMatchInSchemeHostAndPort) {
  const std::vector<std::string> listed{"https://game.example/"};
  EXPECT_TRUE(is_allowed_origin("https://game.example", "play.example", listed));
  for (const char* other :
       {"http://game.example", "https://game.example:8443", "https://a.game.example"}) {
    EXPECT_FALSE(is_allowed_origin(other, "play.example", listed)) << other;
  }
  EXPECT_TRUE(is_allowed_origin("null", "play.example", std::vector<std::string>{"*"}));
}

}  // namespace
}  // namespace troupe::net
