#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

/// The text of --help. Every command's help has the same form, because it is all made here.
namespace troupe::cli {

/// A command, followed by its action if one was chosen.
using CommandPath = std::vector<const Command*>;

/// The help of `troupe` itself, which lists the commands.
std::string program_help(const std::vector<Command>& commands);

/// Such as "usage: troupe admin ban [OPTION...] NAME".
std::string usage_line(const CommandPath& path);

std::string command_help(const CommandPath& path);

}  // namespace troupe::cli
