#include <fmt/format.h>

#include <iostream>
#include <map>
#include <set>

#include "cli/command.hpp"
#include "cli/folders.hpp"
#include "content/text.hpp"
#include "core/files.hpp"

namespace troupe::cli {
namespace {

/// The files of a new game, by their paths from its folder.
using GameFiles = std::map<std::filesystem::path, std::string>;

constexpr const char* language_server_settings = R"({
  "runtime.version": "Lua 5.4",
  "runtime.path": ["content/scripts/?.lua"],
  "runtime.builtin": { "io": "disable", "os": "disable", "debug": "disable" },
  "workspace.library": ["types"]
}
)";

void add_folder(GameFiles& files, const std::filesystem::path& from,
                const std::filesystem::path& to) {
  for (const auto& file : std::filesystem::recursive_directory_iterator(from)) {
    if (file.is_regular_file()) files[to / file.path().lexically_relative(from)] = read_file(file);
  }
}

// A benchmark's rows either begin with "bench-", or follow a comment that has the word "bench".
std::string without_benchmark_rows(std::string_view table) {
  std::string kept;
  for (bool is_benchmark = false; !table.empty();) {
    const std::string_view line = content::take_line(table);
    if (line.starts_with('#')) is_benchmark = line.find("bench") != std::string_view::npos;
    if (!is_benchmark && !line.starts_with("bench-")) kept += fmt::format("{}\n", line);
  }
  return kept;
}

void drop_benchmark_rooms(GameFiles& files) {
  std::erase_if(
      files, [](const auto& file) { return file.first.filename().string().starts_with("bench-"); });
  for (auto& [path, text] : files) {
    if (path.extension() == ".csv") text = without_benchmark_rows(text);
  }
}

GameFiles files_of_template(const std::optional<std::string>& name) {
  const std::filesystem::path templates = conf_folder() / "templates";
  std::set<std::string> names{"sample"};
  std::error_code has_none;
  for (const auto& entry : std::filesystem::directory_iterator(templates, has_none)) {
    if (entry.is_directory()) names.insert(entry.path().filename());
  }
  if (name && !names.contains(*name)) {
    throw UsageError(fmt::format("there is no template '{}'; the templates are {}", *name,
                                 fmt::join(names, ", ")));
  }
  GameFiles files;
  if (name && *name != "sample") {
    add_folder(files, templates / *name, "");
  } else {
    add_folder(files, conf_folder() / "content", "content");
    if (name) drop_benchmark_rooms(files);
  }
  const bool has_page = files.contains("page/index.html");
  files["troupe.ini"] = read_file(conf_folder() / "troupe.ini") + "\ncontent = content\n" +
                        (has_page ? "page = page\n" : "");
  const std::filesystem::path sdk_types = pages_folder() / "sdk/troupe.d.ts";
  if (has_page && exists(sdk_types)) files["page/sdk/troupe.d.ts"] = read_file(sdk_types);
  return files;
}

/// Adds what an editor needs to check and complete scripts, unless the folder has its own.
void add_editor_files(GameFiles& files, const std::filesystem::path& folder) {
  if (exists(folder / ".luarc.json") || exists(folder / "types")) return;
  files[".luarc.json"] = language_server_settings;
  add_folder(files, conf_folder() / "lua", "types");
}

int start_game_folder(const Arguments& args) {
  const std::filesystem::path folder = args.operands.front();
  GameFiles files = files_of_template(
      args.has("template") ? std::optional(args.get<std::string>("template")) : std::nullopt);
  add_editor_files(files, folder);
  std::set<std::filesystem::path> made;
  for (const auto& [path, text] : files) made.insert(folder / *path.begin());
  for (const auto& path : made) {
    if (exists(symlink_status(path))) throw std::runtime_error(path.string() + " is already there");
  }
  for (const auto& [path, text] : files) {
    const std::filesystem::path parent = (folder / path).parent_path();
    std::error_code error;
    if (!parent.empty()) create_directories(parent, error);
    if (error) throw std::system_error(error, "cannot make " + parent.string());
    write_file(folder / path, text);
  }

  for (const auto& path : made) std::cout << path.string() << '\n';
  std::cerr << fmt::format("To play it: troupe serve --dev --guests --data {} --config {}\n",
                           (folder / "data").string(), (folder / "troupe.ini").string());
  return EXIT_SUCCESS;
}

OptionGroups init_options() {
  return {{"Options",
           {option("template", "NAME", "The game to copy: `cards`, `shooter` or `sample`.",
                   "the sample game together with the rooms for `troupe bench`")}}};
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .operands = {"DIR"},
          .summary = "Start a new game from the sample or from a template.",
          .details =
              "This creates DIR/content, DIR/troupe.ini, the template's page and tests, and files "
              "for the Lua language server. It overwrites nothing.",
          .options = init_options,
          .run = start_game_folder};
}

}  // namespace troupe::cli
