#pragma once

#include <filesystem>
#include <string>

#include "actors/settings.hpp"
#include "cli/command.hpp"

/// The options of a node, which `serve` and `cluster` share.
namespace troupe::cli {

inline constexpr int admin_port_offset = 2;
inline constexpr int cluster_port_offset = 3;

OptionGroups node_options();

/// The option --data. `help` says what the command uses the folder for.
Option data_option(const char* help);

/// Reads all of a node's settings except its secrets. Throws UsageError.
actors::Settings read_node_settings(const Arguments& args);

/// Where a browser finds the game's page.
std::string page_url(const actors::Settings& settings);

/// Loads a content folder, and checks that a node can run it. The error that it throws lists every
/// problem.
content::LoadedContent load_game(const std::filesystem::path& folder, const room::Registry& kinds);

}  // namespace troupe::cli
