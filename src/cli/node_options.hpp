#pragma once

#include "actors/settings.hpp"
#include "cli/command.hpp"

/// The options of a node, which `serve` and `cluster` share.
namespace troupe::cli {

inline constexpr int admin_port_offset = 2;
inline constexpr int cluster_port_offset = 3;

void describe_node_options(po::options_description_easy_init add);
void describe_data_option(po::options_description_easy_init add);

/// All but the secrets. Throws WrongCall.
actors::Settings read_node_settings(const Call& call);

/// Where a browser finds the game's page.
std::string page_url(const actors::Settings& settings);

/// Content that a node can run. Throws with all that is wrong with it.
content::LoadedContent load_game(const std::filesystem::path& folder, const room::Registry& kinds);

}  // namespace troupe::cli
