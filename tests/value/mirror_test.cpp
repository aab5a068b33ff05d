#include "value/mirror.hpp"

#include "value/support.hpp"

namespace troupe::value {
namespace {

Bytes packed(const std::string& text) {
  return from_json(nlohmann::json::parse(text)).bytes;
}

Mirror mirror_of(const std::string& state) {
  Mirror mirror;
  mirror.apply_snapshot({.state = packed(state), .names = {"players"}});
  return mirror;
}

std::string patched(const std::string& state, const std::string& patch) {
  Mirror mirror = mirror_of(state);
  const std::string problem =
      test::problem_of([&] { mirror.apply_frame({.state = packed(patch), .names = {"x"}}); });
  return problem == "no error" ? mirror.state().dump() : problem;
}

TEST(Mirror, FollowsTheProtocolsExample) {
  EXPECT_EQ(patched(R"({"[-1]": {"ann": {"x": 1, "y": 2}, "bob": {"x": 3}}})",
                    R"({"[-1]": {"ann": {"[-2]": 7}, "bob": null, "cy": [{"[-2]": 0}]}})"),
            R"({"players":{"ann":{"x":7,"y":2},"cy":{"x":0}}})");
}

TEST(Mirror, ChangesLists) {
  EXPECT_EQ(patched("[1, 2]", R"({"[1]": 5, "[3]": 6, "[4]": [[7]]})"), "[5,2,6,[7]]");
  EXPECT_EQ(patched("[1, 2, 3]", R"({"[2]": null})"), "[1]");
  EXPECT_EQ(patched("[1]", R"([{"[5]": 1}])"), R"({"5":1})");
}

TEST(Mirror, ASnapshotReplacesEverything) {
  Mirror mirror = mirror_of(R"({"a": 1})");
  mirror.apply_snapshot({.view = packed(R"({"[-1]": 2})"), .names = {"hand"}});
  EXPECT_EQ(mirror.state().dump(), "[]");
  EXPECT_EQ(mirror.view().dump(), R"({"hand":2})");
}

TEST(Mirror, RefusesAPatchThatDoesNotFit) {
  EXPECT_EQ(patched("[1]", R"({"[3]": 1})"), "a patch names an entry outside its list");
  EXPECT_EQ(patched("[1]", R"({"a": 1})"), "a patch names an entry outside its list");
  EXPECT_EQ(patched("[1]", R"({"[1]": {"a": 1}})"), "a patch changes a table that is not there");
  EXPECT_EQ(patched(R"({"a": 1})", R"({"b": null})"), "a patch removes an entry that is not there");
  EXPECT_EQ(patched(R"({"a": 1})", R"({"[-3]": 1})"), "a short name is unknown");
  EXPECT_EQ(patched("[]", "[[], []]"), "a patch with columns lacks a map");
  EXPECT_EQ(patched("[]", "[[], [], []]"), "a replacement is not an array of one value");
  EXPECT_EQ(patched("[]", "[1]"), "a list or a map is expected");
  EXPECT_EQ(patched("[]", "1"), "a patch is neither a map nor an array");
}

}  // namespace
}  // namespace troupe::value
