#include <fmt/format.h>

#include <iostream>
#include <utility>

#include "cli/command.hpp"
#include "cli/terminal_text.hpp"
#include "content/inspect.hpp"
#include "rehearsal/scripts.hpp"

namespace troupe::cli {
namespace {

// Prints JSON with one row on each line, so that people and tools such as grep can read it too.
void print_lists(const nlohmann::ordered_json& lists) {
  const char* before_list = "{";
  for (const auto& [name, rows] : lists.items()) {
    std::cout << std::exchange(before_list, ",") << "\n  \"" << name << "\": [";
    const char* before_row = "";
    for (const nlohmann::ordered_json& row : rows) {
      std::cout << std::exchange(before_row, ",") << "\n    " << json_for_terminal(row);
    }
    std::cout << (rows.empty() ? "]" : "\n  ]");
  }
  std::cout << "\n}\n";
}

void rehearse_scripts(const Arguments& args, content::Inspection& found) {
  const auto content = std::make_shared<const content::Bundle>(std::move(found.bundle));
  auto [problems, notes] = rehearsal::rehearse_scripts(content, args.kinds, args.operands.front());
  found.notes.insert(found.notes.end(), notes.begin(), notes.end());
  if (!problems.empty()) throw content::InvalidContent(std::move(problems));
}

int check_content(const Arguments& args) {
  const bool as_json = args.get<bool>("json");
  content::Inspection found;
  if (as_json) found.tables = nlohmann::ordered_json::object();
  const auto print_notes = [&] {
    for (const std::string& note : found.notes)
      std::cerr << "note: " << escape_for_terminal(note) << '\n';
  };
  try {
    content::inspect_folder(args.operands.front(), args.kinds.names(), found);
    args.kinds.check(found.bundle);
    rehearse_scripts(args, found);
    print_notes();
    if (as_json) {
      print_lists(found.tables);
    } else {
      std::cout << fmt::format("no problems in {}\n", fmt::join(found.files, ", "));
    }
    return 0;
  } catch (const content::InvalidContent& invalid) {
    std::cerr << escape_for_terminal(invalid.what()) << '\n';
    print_notes();
    if (as_json) print_lists({{"problems", invalid.problems()}});
    return 1;
  }
}

OptionGroups check_options() {
  return {
      {"Options", {flag("json", "Print the tables as they were read, or the problems, as JSON.")}}};
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .operands = {"DIR"},
          .summary = "Report every problem in a content folder.",
          .details =
              "This reads the tables, maps and scripts in DIR, and needs no running node. It exits "
              "with 1 if it finds a problem.",
          .options = check_options,
          .run = check_content};
}

}  // namespace troupe::cli
