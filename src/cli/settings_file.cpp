#include "cli/settings_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "cli/command.hpp"
#include "content/text.hpp"
#include "core/files.hpp"

namespace troupe::cli {
namespace {

/// Removes the quotes and any comment from the text after `=`. Returns nothing for bad quotes.
std::optional<std::string_view> setting_value(std::string_view text) {
  const std::string_view value = content::trimmed(text);
  if (!value.starts_with('"') && !value.starts_with('\'')) {
    // A `#` within a word, as in a password, does not begin a comment.
    return content::trimmed(text.substr(0, std::min(text.find(" #"), text.find("\t#"))));
  }
  const std::size_t end = value.find(value.front(), 1);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view rest = content::trimmed(value.substr(end + 1));
  if (!rest.empty() && !rest.starts_with('#')) return std::nullopt;
  return value.substr(1, end - 1);
}

}  // namespace

std::vector<Setting> read_settings_file(const std::filesystem::path& file) {
  const std::string bytes = read_file(file);
  if (bytes.find('\0') != std::string::npos) {
    throw UsageError(file.string() + ": has zero bytes in it, as UTF-16 does; save it as UTF-8");
  }
  std::vector<Setting> settings;
  std::string_view rest = bytes;
  for (int number = 1; !rest.empty(); ++number) {
    const auto error = [&](std::string_view what) {
      return UsageError(fmt::format("{}:{}: {}", file.string(), number, what));
    };
    const std::string_view line = content::trimmed(content::take_line(rest));
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) throw error("expected a line like `port = 7700`");
    const auto value = setting_value(line.substr(equals + 1));
    if (!value) throw error("a value that begins with a quote must end with the same quote");
    settings.push_back(
        {number, std::string(content::trimmed(line.substr(0, equals))), std::string(*value)});
  }
  return settings;
}

}  // namespace troupe::cli
