#include "cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <sstream>

#include "cli/option_values.hpp"

namespace troupe::cli {
namespace {

constexpr std::size_t help_width = 100;

/// Fills lines with the words of `text`, from the column `indent` on. The first line begins with
/// `line`.
std::string wrap_words(std::string line, std::size_t indent, const std::string& text) {
  std::string lines;
  line.resize(indent, ' ');
  std::istringstream words(text);
  for (std::string word; words >> word; line += word) {
    if (line.size() == indent) continue;
    if (line.size() + 1 + word.size() > help_width) {
      lines += line + '\n';
      line.assign(indent, ' ');
    } else {
      line += ' ';
    }
  }
  return lines + line + '\n';
}

std::string help_paragraph(const std::string& text) {
  return text.empty() ? "" : '\n' + wrap_words("", 0, text);
}

struct HelpRow {
  std::string term;
  std::string text;
};

struct HelpSection {
  std::string heading;
  std::vector<HelpRow> rows;
};

/// The texts of all sections begin in the same column.
std::string format_sections(const std::vector<HelpSection>& sections) {
  std::size_t term_width = 0;
  for (const HelpSection& section : sections) {
    for (const HelpRow& row : section.rows) term_width = std::max(term_width, row.term.size());
  }
  std::string text;
  for (const auto& [heading, rows] : sections) {
    text += fmt::format("\n{}:\n", heading);
    for (const HelpRow& row : rows) text += wrap_words("  " + row.term, term_width + 4, row.text);
  }
  return text;
}

std::string with_operands(std::string text, const Command& command) {
  for (const std::string& operand : command.operands) text += ' ' + operand;
  return text;
}

HelpSection section_of(const OptionGroup& group) {
  HelpSection section{group.heading};
  for (const auto& [description, value_name, default_text] : group.options) {
    HelpRow row{"--" + description->long_name(), description->description()};
    if (!value_name.empty()) {
      row.term += ' ' + value_name;
      row.text += fmt::format(" Default: {}.", default_text);
    }
    section.rows.push_back(std::move(row));
  }
  return section;
}

}  // namespace

std::string program_help(const std::vector<Command>& commands) {
  std::vector<HelpSection> sections(2);
  sections[0].heading = "Commands";
  for (const Command& command : commands) {
    sections[0].rows.push_back({command.name, command.summary});
  }
  sections[1].heading = "General";
  sections[1].rows = {{"--version", "Print the version."}, {"--help", "Show this help."}};
  return "usage: troupe COMMAND [OPTION...] [OPERAND...]\n" +
         help_paragraph("Run and operate Troupe, an authoritative server for online games.") +
         help_paragraph(
             "`troupe COMMAND --help` describes a command. An option such as --max-players can "
             "also be set by the variable TROUPE_MAX_PLAYERS, or by a line `max-players = 100` in "
             "the settings file.") +
         format_sections(sections);
}

std::string usage_line(const CommandPath& path) {
  std::string line = "usage: troupe";
  for (const Command* command : path) line += ' ' + command->name;
  return with_operands(line + " [OPTION...]", *path.back());
}

std::string command_help(const CommandPath& path) {
  const Command& command = *path.back();
  std::vector<HelpSection> sections;
  if (!command.actions.empty()) sections.push_back({"Actions"});
  for (const Command& action : command.actions) {
    sections.back().rows.push_back({with_operands(action.name, action), action.summary});
  }
  // An action's own options come before those of its command.
  for (const Command* each : std::views::reverse(path)) {
    if (each->options == nullptr) continue;
    for (const OptionGroup& group : each->options()) sections.push_back(section_of(group));
  }
  sections.push_back(section_of(general_options()));
  return usage_line(path) + '\n' + help_paragraph(command.summary) +
         help_paragraph(command.details) + format_sections(sections);
}

}  // namespace troupe::cli
