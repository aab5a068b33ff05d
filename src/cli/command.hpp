#pragma once

#include <boost/program_options.hpp>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "troupe/kind.hpp"

namespace troupe::cli {

namespace po = boost::program_options;

/// The command line is wrong: the program says why and exits 2. Other exceptions exit 1.
struct WrongCall : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One run of a command.
struct Call {
  /// From flags, else TROUPE_* variables, else the settings file, else the defaults.
  const po::variables_map& options;
  const std::vector<std::string>& operands;
  const room::Registry& kinds;
  const std::vector<po::option>& flags;  ///< As given on the command line.

  template <class Value>
  const Value& get(const char* option) const {
    return options[option].as<Value>();
  }

  bool has(const char* option) const { return options.contains(option); }

  /// An integer option. Throws WrongCall if it is outside the range.
  int number(const char* option, int least, int most) const;
};

struct Command {
  std::string name;
  std::string operands;  ///< As shown in the help, such as "FILE".
  std::string summary;
  std::size_t min_operands = 0;
  std::size_t max_operands = 0;
  std::function<void(po::options_description_easy_init)> describe_options;
  std::function<int(const Call&)> run;
  std::string details;  ///< Shown in the command's own help.
};

/// One for each file in commands/.
std::vector<Command> all_commands();

/// The folder of the sample content, the built-in workloads and the default settings.
std::filesystem::path conf_folder();

/// The folder of the built pages: game/ and console/.
std::filesystem::path pages_folder();

/// share/troupe of the build or package that the program was linked with. CMake writes it.
const char* linked_share_folder();

/// `data`, unless there is none here and this user cannot make it: then ~/.local/state/troupe.
std::string default_data_folder();

}  // namespace troupe::cli
