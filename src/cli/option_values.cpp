#include "cli/option_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <set>

#include "cli/folders.hpp"
#include "cli/settings_file.hpp"
#include "core/files.hpp"

namespace troupe::cli {
namespace {

bool has_option(const po::options_description& options, const std::string& name) {
  return options.find_nothrow(name, false) != nullptr;
}

// Several actions can have the same option, which is added once.
void add_options_of(const Command& command, po::options_description& options) {
  if (command.options == nullptr) return;
  for (const OptionGroup& group : command.options()) {
    for (const Option& each : group.options) {
      if (!has_option(options, each.description->long_name())) options.add(each.description);
    }
  }
}

void store_environment(const po::options_description& options, po::variables_map& values) {
  const auto option_for = [&](const std::string& variable) -> std::string {
    constexpr std::string_view prefix = "TROUPE_";
    if (!variable.starts_with(prefix)) return {};
    std::string name = boost::to_lower_copy(variable.substr(prefix.size()));
    std::ranges::replace(name, '_', '-');
    return has_option(options, name) ? name : "";
  };
  po::parsed_options parsed = po::parse_environment(options, option_for);
  // Boost would read `TROUPE_GUESTS=` as true. A template gives that for a value that is not set.
  std::erase_if(parsed.options, [&](const po::option& variable) {
    const bool is_switch = options.find(variable.string_key, false).semantic()->max_tokens() == 0;
    return is_switch && variable.value.at(0).empty();
  });
  po::store(parsed, values);
}

/// A relative path in a settings file starts from that file's folder.
std::string resolved_value(const Setting& setting, const std::filesystem::path& file) {
  static const std::set<std::string> paths{"content", "page",     "data",   "login-key",
                                           "issuers", "tls-cert", "tls-key"};
  if (!paths.contains(setting.key)) return setting.value;
  return file.parent_path() / setting.value;
}

// One file serves every command, so a key is wrong only if no command has it.
void store_settings_file(const std::filesystem::path& file, const po::options_description& options,
                         po::variables_map& values) {
  po::parsed_options parsed(&options);
  for (const Setting& setting : read_settings_file(file)) {
    const bool is_known = std::ranges::any_of(all_commands(), [&](const Command& command) {
      return has_option(accepted_options(command), setting.key);
    });
    if (!is_known) {
      throw UsageError(
          fmt::format("{}:{}: unknown setting '{}'", file.string(), setting.line, setting.key));
    }
    // An empty value leaves the default. Boost would read `guests =` as true.
    if (setting.value.empty() || !has_option(options, setting.key)) continue;
    parsed.options.emplace_back(setting.key, std::vector{resolved_value(setting, file)});
  }
  try {
    po::store(parsed, values);
  } catch (const po::error& error) {
    throw UsageError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace

OptionGroup general_options() {
  return {"General",
          {option("config", "FILE", "The settings file, with lines like `port = 7700`.",
                  "the conf/troupe.ini that comes with the program"),
           flag("help,h", "Show this help.")}};
}

po::options_description accepted_options(const Command& command) {
  po::options_description options;
  for (const Option& each : general_options().options) options.add(each.description);
  add_options_of(command, options);
  for (const Command& action : command.actions) add_options_of(action, options);
  return options;
}

void add_environment_and_settings(const po::options_description& options,
                                  po::variables_map& values) {
  store_environment(options, values);
  if (values.contains("config")) {
    store_settings_file(values["config"].as<std::string>(), options, values);
  } else if (const auto file = conf_folder() / "troupe.ini"; exists(file)) {
    store_settings_file(file, options, values);
  }
}

std::istringstream read_ini_file(const std::filesystem::path& file) {
  return std::istringstream(boost::erase_first_copy(read_file(file), "\xef\xbb\xbf"));
}

}  // namespace troupe::cli
