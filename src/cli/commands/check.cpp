#include <fmt/format.h>

#include <iostream>
#include <utility>

#include "cli/command.hpp"
#include "content/inspect.hpp"
#include "rehearsal/scripts.hpp"

namespace troupe::cli {
namespace {

// One row to a line, so that people and line tools can read it too.
void print_lists(const nlohmann::ordered_json& lists) {
  const char* before_list = "{";
  for (const auto& [name, rows] : lists.items()) {
    std::cout << std::exchange(before_list, ",") << "\n  \"" << name << "\": [";
    const char* before_row = "";
    for (const nlohmann::ordered_json& row : rows) {
      std::cout << std::exchange(before_row, ",") << "\n    "
                << row.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
    std::cout << (rows.empty() ? "]" : "\n  ]");
  }
  std::cout << "\n}\n";
}

void rehearse_scripts(const Call& call, content::Inspection& found) {
  const auto content = std::make_shared<const content::Bundle>(std::move(found.bundle));
  auto [problems, notes] = rehearsal::rehearse_scripts(content, call.kinds, call.operands.front());
  found.notes.insert(found.notes.end(), notes.begin(), notes.end());
  if (!problems.empty()) throw content::InvalidContent(std::move(problems));
}

int check_content(const Call& call) {
  const bool as_json = call.get<bool>("json");
  content::Inspection found;
  if (as_json) found.tables = nlohmann::ordered_json::object();
  const auto print_notes = [&] {
    for (const std::string& note : found.notes) std::cerr << "note: " << note << '\n';
  };
  try {
    content::inspect_folder(call.operands.front(), call.kinds.names(), found);
    call.kinds.check(found.bundle);
    rehearse_scripts(call, found);
    print_notes();
    if (as_json) {
      print_lists(found.tables);
    } else {
      std::cout << fmt::format("no problems in {}\n", fmt::join(found.files, ", "));
    }
    return 0;
  } catch (const content::InvalidContent& invalid) {
    std::cerr << invalid.what() << '\n';
    print_notes();
    if (as_json) print_lists({{"problems", invalid.problems()}});
    return 1;
  }
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .operands = "DIR",
          .summary = "report every problem in a content folder",
          .min_operands = 1,
          .max_operands = 1,
          .describe_options =
              [](po::options_description_easy_init add) {
                add("json", po::bool_switch(),
                    "print the tables as they were read, or the problems");
              },
          .run = check_content};
}

}  // namespace troupe::cli
