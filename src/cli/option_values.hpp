#pragma once

#include <filesystem>
#include <sstream>

#include "cli/command.hpp"

/// Where options get their values: the command line, TROUPE_* variables and the settings file.
namespace troupe::cli {

/// The options that every command has.
OptionGroup general_options();

/// All options that the command accepts, including those of its actions.
po::options_description accepted_options(const Command& command);

/// Adds the values from the environment, and then those from the settings file. A value that is
/// already in `values` stays. Throws UsageError if the file is wrong.
void add_environment_and_settings(const po::options_description& options,
                                  po::variables_map& values);

/// The text of an INI file, without the byte order mark that some editors put first.
std::istringstream read_ini_file(const std::filesystem::path& file);

}  // namespace troupe::cli
