#include "actors/room/room_log.hpp"

#include <gmock/gmock.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <sstream>

namespace troupe::actors {
namespace {

class RoomLogTest : public testing::Test {
 protected:
  RoomLogTest() {
    const auto sink = std::make_shared<spdlog::sinks::ostream_sink_st>(text_);
    spdlog::set_default_logger(std::make_shared<spdlog::logger>("test", sink));
    spdlog::set_pattern("%l %v");
  }
  ~RoomLogTest() override { spdlog::set_default_logger(earlier_); }

  std::shared_ptr<spdlog::logger> earlier_ = spdlog::default_logger();
  std::ostringstream text_;
  Metrics metrics_;
  RoomLog log_{7, "den", metrics_};
};

TEST_F(RoomLogTest, ATextCannotMakeALineOfItsOwn) {
  log_.write({"é\"\nerror forged\r\x1b[2J"});
  EXPECT_EQ(text_.str(), R"(info room 7 "den": "é\"\nerror forged\r\x1b[2J")"
                         "\n");
}

TEST_F(RoomLogTest, AFloodIsLeftOutButItsErrorsAreCounted) {
  for (int line = 0; line < 5000; ++line) log_.write({"print"});
  for (int line = 0; line < 5000; ++line) log_.write({"oops", true});
  EXPECT_LT(std::ranges::count(text_.str(), '\n'), 500);
  EXPECT_THAT(text_.str(),
              testing::ContainsRegex(R"(error room 7 "den": "oops" \(after [0-9]+ l)"));
  EXPECT_EQ(metrics_.room_errors.Value(), 5000);
}

}  // namespace
}  // namespace troupe::actors
