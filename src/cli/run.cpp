#include "troupe/server.hpp"

#include <fmt/format.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <iostream>
#include <set>
#include <sstream>

#include "cli/command.hpp"
#include "core/files.hpp"
#include "script/kind.hpp"
#include "troupe/battle.hpp"
#include "troupe/world.hpp"

namespace troupe::cli {
namespace {

constexpr int failure = 1;
constexpr int wrong_call = 2;

// A flag is never guessed from its beginning, so that adding an option breaks no script.
constexpr int flag_style =
    po::command_line_style::default_style & ~po::command_line_style::allow_guessing;

void print_commands(std::ostream& out) {
  out << "usage: troupe COMMAND [OPTION...]\n\n";
  for (const Command& command : all_commands()) {
    out << fmt::format("  {:<10}{}\n", command.name, command.summary);
  }
  out << "\n`troupe COMMAND --help` lists a command's options.\n";
}

po::options_description options_of(const Command& command) {
  po::options_description options("options", 100);
  options.add_options()("help,h", "show this help")("config", po::value<std::string>(),
                                                    "the settings file (default: conf/troupe.ini)");
  command.describe_options(options.add_options());
  return options;
}

void store_environment(const po::options_description& options, po::variables_map& values) {
  const auto option_for = [&](const std::string& variable) -> std::string {
    constexpr std::string_view prefix = "TROUPE_";
    if (!variable.starts_with(prefix)) return {};
    std::string name = boost::to_lower_copy(variable.substr(prefix.size()));
    std::ranges::replace(name, '_', '-');
    return options.find_nothrow(name, false) != nullptr ? name : "";
  };
  po::store(po::parse_environment(options, option_for), values);
}

// A path in a settings file starts from that file's folder.
void anchor_path(po::option& setting, const std::filesystem::path& file) {
  static const std::set<std::string> paths{"content", "page",     "data",   "login-key",
                                           "issuers", "tls-cert", "tls-key"};
  if (!paths.contains(setting.string_key)) return;
  for (std::string& value : setting.value) value = file.parent_path() / value;
}

// One file serves every command, so a key is wrong only if no command has it.
void store_settings_file(const std::filesystem::path& file, const po::options_description& options,
                         po::variables_map& values) {
  std::istringstream text(boost::erase_first_copy(read_file(file), "\xef\xbb\xbf"));
  try {
    po::parsed_options parsed = po::parse_config_file(text, options, true);
    for (po::option& setting : parsed.options) {
      const bool known = std::ranges::any_of(all_commands(), [&](const Command& command) {
        return options_of(command).find_nothrow(setting.string_key, false) != nullptr;
      });
      if (!known) throw po::error(fmt::format("unknown setting '{}'", setting.string_key));
      anchor_path(setting, file);
    }
    po::store(parsed, values);
  } catch (const po::error& error) {
    throw WrongCall(fmt::format("{}: {}", file.string(), error.what()));
  }
}

int run_command(const Command& command, const std::vector<std::string>& arguments,
                const room::Registry& kinds) {
  const po::options_description options = options_of(command);
  const auto flags = po::command_line_parser(arguments).options(options).style(flag_style).run();
  po::variables_map values;
  po::store(flags, values);

  const std::string usage =
      fmt::format("usage: troupe {} [OPTION...] {}", command.name, command.operands);
  if (values.contains("help")) {
    std::cout << usage << "\n\n" << command.summary << "\n" << command.details << "\n" << options;
    return 0;
  }

  store_environment(options, values);
  if (values.contains("config")) {
    store_settings_file(values["config"].as<std::string>(), options, values);
  } else if (const auto file = conf_folder() / "troupe.ini"; exists(file)) {
    store_settings_file(file, options, values);
  }
  po::notify(values);

  const auto operands = po::collect_unrecognized(flags.options, po::include_positional);
  if (operands.size() > command.max_operands) {
    throw WrongCall(fmt::format("unexpected '{}'; {}", operands[command.max_operands], usage));
  }
  if (operands.size() < command.min_operands) throw WrongCall(usage);
  return command.run({values, operands, kinds, flags.options});
}

int dispatch(const std::vector<std::string>& words, const room::Registry& kinds) {
  if (words.empty()) {
    print_commands(std::cerr);
    return wrong_call;
  }
  const std::string& name = words.front();
  if (name == "--help" || name == "-h" || name == "help") {
    print_commands(std::cout);
    return 0;
  }
  if (name == "--version") {
    std::cout << "troupe " TROUPE_VERSION "\n";
    return 0;
  }
  for (const Command& command : all_commands()) {
    if (command.name == name) return run_command(command, {words.begin() + 1, words.end()}, kinds);
  }
  throw WrongCall(fmt::format("unknown command '{}'; `troupe --help` lists them", name));
}

int report(const std::exception& error, int exit_code) {
  std::cerr << "troupe: " << error.what() << '\n';
  return exit_code;
}

}  // namespace

room::Registry built_in_kinds() {
  room::Registry kinds;
  kinds.add(world::kind());
  kinds.add(battle::kind());
  kinds.add(script::kind());
  kinds.add(script::service_kind());
  return kinds;
}

int run(int argc, const char* const* argv, const room::Registry& kinds) {
  spdlog::set_default_logger(std::make_shared<spdlog::logger>(
      "troupe", std::make_shared<spdlog::sinks::stderr_sink_mt>()));
  try {
    return dispatch({argv + 1, argv + argc}, kinds);
  } catch (const po::error& error) {
    return report(error, wrong_call);
  } catch (const WrongCall& error) {
    return report(error, wrong_call);
  } catch (const std::exception& error) {
    return report(error, failure);
  }
}

}  // namespace troupe::cli
