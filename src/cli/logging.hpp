#pragma once

#include <cstdint>
#include <string>

namespace troupe::cli {

enum class LogStyle : std::uint8_t {
  one_line,
  indented,  ///< An entry's later lines, such as a traceback's, stand indented under its first.
  json,
};

/// From now on a node's log lines go to stderr by way of a bounded queue, so that a full pipe
/// drops lines and stalls no tick.
void start_node_log(const std::string& node, LogStyle style);

/// Waits a moment for the queued lines to be written.
void finish_node_log();

}  // namespace troupe::cli
