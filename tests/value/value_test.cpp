#include "troupe/value.hpp"

#include <nlohmann/json.hpp>

#include "value/support.hpp"
#include "value/untrusted.hpp"

namespace troupe::value {
namespace {

using nlohmann::json;
using test::from_hex;
using test::problem_of;
using test::repeated;

std::string untrusted(const std::string& hex) {
  return problem_of([&] { check_untrusted(from_hex(hex)); });
}

TEST(Value, AgreesWithAnotherMessagePackLibraryAtEachChangeOfWidth) {
  std::vector<json> samples{true, false, 0.5, 0.1, 1e300, INT64_MIN, INT64_MAX};
  for (const int bits : {5, 7, 8, 15, 16, 31, 32}) {
    for (const int offset : {-1, 0, 1}) {
      samples.emplace_back((std::int64_t{1} << bits) + offset);
      samples.emplace_back(-(std::int64_t{1} << bits) + offset);
    }
  }
  for (const int size : {0, 15, 16, 31, 32, 255, 256, 65535, 65536}) {
    samples.emplace_back(std::string(size, 'x'));
    samples.emplace_back(std::vector<int>(size, 1));
  }
  for (const int size : {0, 15, 16}) {
    json& map = samples.emplace_back(json::object());
    for (int i = 0; i < size; ++i) map["k" + std::to_string(i)] = i;
  }
  for (const json& sample : samples) {
    const Bytes theirs = json::to_msgpack(sample);
    EXPECT_EQ(from_json(sample).bytes, theirs) << sample;
    EXPECT_EQ(to_json({theirs}), sample);
  }
}

TEST(Value, NoBytesAreNil) {
  EXPECT_TRUE(from_json(nullptr).is_nil());
  EXPECT_EQ(to_json({}), nullptr);
  EXPECT_EQ(to_client_json({}), nullptr);
  EXPECT_EQ(untrusted(""), "no error");
}

TEST(Value, JsonKeepsIntegerKeysApartFromStrings) {
  const Value value{from_hex("84 ff01 0702 a13703 a35b375d04")};
  const json written = json::parse(R"({"[-1]": 1, "[7]": 2, "7": 3, "[[7]": 4})");
  EXPECT_EQ(to_json(value), written);
  EXPECT_EQ(from_json(written), value);
  EXPECT_EQ(to_client_json(from_hex("82 ff01 a15b02")), json::parse(R"({"-1": 1, "[": 2})"));
}

TEST(Value, AJsonKeyThatOnlyLooksLikeAnIntegerIsAString) {
  const json given = json::parse(R"({"[07]": 1, "[clan]bob": 2, "[]": 3})");
  EXPECT_EQ(to_client_json(from_json(given).bytes), given);
  EXPECT_EQ(problem_of([] { from_json(json::parse(R"({"[a": 1, "[[a": 2})")); }),
            "a key is repeated");
}

TEST(Value, JsonThatNoValueCanHoldIsRefused) {
  const auto nested = [](int depth) {
    return json::parse(repeated("[", depth) + repeated("]", depth));
  };
  EXPECT_NO_THROW(to_json(from_json(nested(max_depth))));
  EXPECT_THROW(from_json(nested(max_depth + 1)), BadValue);
  EXPECT_THROW(from_json(UINT64_MAX), BadValue);
  EXPECT_THROW(to_client_json(from_hex("a1ff")), BadValue);
  EXPECT_THROW(from_json(json::parse(R"({"[hex]": "f"})")), BadValue);
  EXPECT_THROW(from_json(json::parse(R"({"[float]": "1"})")), BadValue);
}

TEST(Value, WhatJsonCannotSayIsTagged) {
  const Value value{from_hex("93 cbfff0000000000000 81a1c3a1ff 81a55b6865785da161")};
  const json written =
      json::parse(R"([{"[float]": "-inf"}, {"[hex c3]": {"[hex]": "ff"}}, {"[[hex]": "a"}])");
  EXPECT_EQ(to_json(value), written);
  EXPECT_EQ(from_json(written), value);
  EXPECT_EQ(to_json(from_json({{"[float]", "nan"}})), json({{"[float]", "nan"}}));
}

TEST(Untrusted, PassesWhatTheProtocolAllows) {
  const std::vector<std::string> allowed{
      "c0",     "cf0020000000000000",           "d3ffe0000000000000",
      "a2c3a9", "82 a161 81a16101 a162 92c0c3", repeated("91", 16) + "01"};
  for (const std::string& hex : allowed) EXPECT_EQ(untrusted(hex), "no error") << hex;
}

TEST(Untrusted, NamesWhatIsWrong) {
  const std::string other_type = "a value holds only booleans, numbers, strings, lists and maps";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"cf0020000000000001", "an integer is beyond 2^53"},
      {"d3ffdfffffffffffff", "an integer is beyond 2^53"},
      {"cfffffffffffffffff", "an integer is too large"},
      {"ca7fc00000", "a number is not finite"},
      {"cbfff0000000000000", "a number is not finite"},
      {"a2c080", "a string is not UTF-8"},
      {"a3eda080", "a string is not UTF-8"},
      {"81a1c301", "a string is not UTF-8"},
      {"810101", "a key is not a string"},
      {"83 a16101 a16280 d9016103", "a key is repeated"},
      {"c40100", other_type},
      {"d40000", other_type},
      {"c1", other_type},
      {"0101", "more bytes follow the value"},
      {"a361", "the value is cut short"},
      {"ddffffffff01", "the value is cut short"},
      {repeated("91", 16) + "90", "the value is more than 16 deep"}};
  for (const auto& [hex, problem] : cases) EXPECT_EQ(untrusted(hex), problem) << hex;
}

}  // namespace
}  // namespace troupe::value
