#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "troupe/kind.hpp"

namespace troupe::cli {

/// The command line is wrong. The program says why and exits with 2. Other exceptions exit with 1.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What a command is run with.
struct Arguments {
  /// Each value is from the command line, a TROUPE_* variable, the settings file or the default,
  /// whichever has it first.
  const po::variables_map& options;
  const std::vector<std::string>& operands;
  const room::Registry& kinds;
  const std::vector<po::option>& command_line;  ///< The options as they were typed.

  template <class Value>
  const Value& get(const char* option) const {
    return options[option].as<Value>();
  }

  bool has(const char* option) const { return options.contains(option); }

  /// An integer option. Throws UsageError if it is outside the range.
  int number(const char* option, int min, int max) const;
};

/// A command such as `troupe serve`, or an action of one, such as `troupe admin ban`.
struct Command {
  std::string name;
  /// The operands as the help shows them. "[FILE]" may be left out, and "FILE..." may be repeated.
  std::vector<std::string> operands;
  std::string summary;  ///< One short sentence on what it does.
  std::string details;  ///< Further sentences for its own help. They may be empty.
  OptionGroups (*options)() = nullptr;
  std::function<int(const Arguments&)> run;  ///< Returns the exit code.
  /// If there are any, the first operand chooses one of these to run. It has this command's options
  /// as well as its own.
  std::vector<Command> actions;
};

/// One command for each file in commands/. CMake writes this function.
std::vector<Command> all_commands();

}  // namespace troupe::cli
