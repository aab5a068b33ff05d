#include "troupe/server.hpp"

#include <fmt/format.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/help.hpp"
#include "cli/option_values.hpp"
#include "cli/terminal_text.hpp"
#include "script/kind.hpp"
#include "troupe/battle.hpp"
#include "troupe/world.hpp"

namespace troupe::cli {
namespace {

constexpr int failure_exit_code = 1;
constexpr int usage_exit_code = 2;

// An option is never guessed from its first letters, so adding an option cannot break a script.
constexpr int option_style =
    po::command_line_style::default_style & ~po::command_line_style::allow_guessing;

/// If the command has actions, takes the first operand as the name of one.
CommandPath choose_action(const Command& command, std::vector<std::string>& operands) {
  if (command.actions.empty() || operands.empty()) return {&command};
  const auto action = std::ranges::find(command.actions, operands.front(), &Command::name);
  if (action == command.actions.end()) {
    throw UsageError(fmt::format("unknown action '{}'; `troupe {} --help` lists them",
                                 operands.front(), command.name));
  }
  operands.erase(operands.begin());
  return {&command, &*action};
}

void check_operand_count(const CommandPath& path, const std::vector<std::string>& operands) {
  const std::vector<std::string>& names = path.back()->operands;
  const auto is_required = [](const std::string& name) { return !name.starts_with('['); };
  const bool last_repeats = !names.empty() && names.back().find("...") != std::string::npos;
  if (operands.size() > names.size() && !last_repeats) {
    throw UsageError(fmt::format("unexpected '{}'; {}", operands[names.size()], usage_line(path)));
  }
  if (std::ssize(operands) < std::ranges::count_if(names, is_required)) {
    throw UsageError(usage_line(path));
  }
}

int run_command(const Command& command, const std::vector<std::string>& words,
                const room::Registry& kinds) {
  const po::options_description options = accepted_options(command);
  const auto command_line =
      po::command_line_parser(words).options(options).style(option_style).run();
  po::variables_map values;
  po::store(command_line, values);
  auto operands = po::collect_unrecognized(command_line.options, po::include_positional);
  const CommandPath path = choose_action(command, operands);
  if (values["help"].as<bool>()) {
    std::cout << command_help(path);
    return EXIT_SUCCESS;
  }

  add_environment_and_settings(options, values);
  po::notify(values);
  check_operand_count(path, operands);
  return path.back()->run({values, operands, kinds, command_line.options});
}

int dispatch(std::vector<std::string> words, const room::Registry& kinds) {
  const std::vector<Command> commands = all_commands();
  if (words.empty()) {
    std::cerr << program_help(commands);
    return usage_exit_code;
  }
  // `troupe help serve` means `troupe serve --help`.
  if (words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const std::string& name = words.front();
  if (name == "--help" || name == "-h") {
    std::cout << program_help(commands);
    return EXIT_SUCCESS;
  }
  if (name == "--version") {
    std::cout << "troupe " TROUPE_VERSION "\n";
    return EXIT_SUCCESS;
  }
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    throw UsageError(fmt::format("unknown command '{}'; `troupe --help` lists them", name));
  }
  return run_command(*command, {words.begin() + 1, words.end()}, kinds);
}

int report_error(const std::exception& error, int exit_code) {
  std::cerr << "troupe: " << escape_for_terminal(error.what()) << '\n';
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
    return report_error(error, usage_exit_code);
  } catch (const UsageError& error) {
    return report_error(error, usage_exit_code);
  } catch (const std::exception& error) {
    return report_error(error, failure_exit_code);
  }
}

}  // namespace troupe::cli
