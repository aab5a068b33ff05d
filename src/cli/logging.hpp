#pragma once

#include <string>

namespace troupe::cli {

/// From now on a node's log lines go to stderr by way of a bounded queue, so that a full pipe
/// drops lines and stalls no tick. Each is one line of text or of JSON.
void start_node_log(const std::string& node, bool as_json);

/// Waits a moment for the queued lines to be written.
void finish_node_log();

}  // namespace troupe::cli
