#include "content/scripts.hpp"

#include <algorithm>

#include "content/tables/csv.hpp"
#include "content/text.hpp"

namespace troupe::content {
namespace {

constexpr std::string_view scripts_folder = "scripts/";
constexpr std::string_view script_extension = ".lua";

// Both "scripts/lib/cards.lua" and "lib/cards" give "lib.cards".
std::string library_name_of(const std::string& file) {
  std::string name = file.substr(file.starts_with(scripts_folder) ? scripts_folder.size() : 0);
  if (extension_of(name) == script_extension) name.resize(name.size() - script_extension.size());
  std::ranges::replace(name, '/', '.');
  return name;
}

// Code editors save UTF-8 even where spreadsheets do not, so the tables' encoding is tried last.
std::string script_text(const std::string& file, std::string_view bytes,
                        const std::string& encoding) {
  std::string text;
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    text = decode(file, bytes, "UTF-16");
  } else if (!Problems().attempt([&] { text = decode(file, bytes, "UTF-8"); })) {
    text = decode(file, bytes, encoding);
  }
  if (text.find('\0') != std::string::npos) {
    fail({file}, "", "has zero bytes in it, as UTF-16 and compiled Lua do; save it as UTF-8 text");
  }
  return text;
}

lua::Chunk compile_script(const std::string& file, std::string_view bytes,
                          const std::string& encoding) {
  try {
    return lua::compile(file, script_text(file, bytes, encoding));
  } catch (const lua::Error& error) {
    std::string problem = error.what();
    // For a character outside ASCII, Lua shows only the first byte, as in '<\194>'.
    if (problem.ends_with(">'") && problem.find("near '<\\") != std::string::npos) {
      problem +=
          ", a character that may be only in strings and comments, such as a no-break space "
          "or a curly quote";
    }
    throw InvalidContent({problem});
  }
}

}  // namespace

void read_scripts(Draft& draft, Source& source, const std::string& encoding) {
  std::vector<std::string> files = source.list_under(std::string(scripts_folder));
  std::erase_if(files, [](const auto& file) { return extension_of(file) != script_extension; });
  if (files.size() > limits::scripts) {
    fail({"scripts"}, "", fmt::format("has more than {} Lua files", limits::scripts));
  }
  const auto library = std::make_shared<lua::Library>();
  draft.bundle.scripts = library;
  std::size_t total_bytes = 0;
  for (const std::string& file : files) {
    const auto [entry, is_new] = library->try_emplace(library_name_of(file));
    lua::Chunk& chunk = entry->second;
    if (!is_new) {
      draft.problems.add({file}, "",
                         fmt::format("has the same name as {}, {}; rename one of them", chunk.file,
                                     in_quotes(entry->first)));
      continue;
    }
    chunk.file = file;
    try {
      const std::string& bytes = source.read(file, limits::script_bytes);
      total_bytes += bytes.size();
      draft.problems.attempt([&] { chunk = compile_script(file, bytes, encoding); });
    } catch (const ParseError& error) {
      draft.problems.add({file}, "", error.what());
    }
    if (total_bytes > limits::all_scripts_bytes) {
      fail({"scripts"}, "", fmt::format("has over {} MiB of Lua", limits::all_scripts_bytes >> 20));
    }
  }
}

std::string script_named_by(const CellText& cell, const lua::Library& scripts) {
  std::string name = library_name_of(name_beside("", cell.name()));
  if (scripts.contains(name)) return name;
  for (const auto& [other, chunk] : scripts) {
    if (typos_between(lower_case(name), lower_case(other)) > 1) continue;
    cell.reject(fmt::format("is not a file in scripts/; did you mean {}?",
                            chunk.file.substr(scripts_folder.size())));
  }
  cell.reject("is not a Lua file in scripts/");
}

}  // namespace troupe::content
