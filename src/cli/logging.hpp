#pragma once

#include <cstdint>
#include <string>

namespace troupe::cli {

enum class LogStyle : std::uint8_t {
  one_line,
  indented,  ///< An entry can have several lines, as a traceback does. They are indented.
  json,
};

/// Sends the log to stderr through a bounded queue. If stderr blocks, lines are dropped and no tick
/// waits.
void start_node_log(const std::string& node, LogStyle style);

/// Waits a moment for the queued lines to be written.
void finish_node_log();

}  // namespace troupe::cli
