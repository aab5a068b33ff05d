#pragma once

#include "admin/client.hpp"
#include "cli/command.hpp"

/// How a command finds a running cluster.
namespace troupe::cli {

OptionGroup connection_options();

/// A client of the node at --url, or else of a running node of the data folder.
admin::Client connect_as_operator(const Arguments& args);

}  // namespace troupe::cli
