#include <fmt/format.h>

#include <iostream>

#include "cli/command.hpp"
#include "core/files.hpp"

namespace troupe::cli {
namespace {

int start_game_folder(const Call& call) {
  const std::filesystem::path folder = call.operands.front();
  const auto content = folder / "content";
  const auto settings = folder / "troupe.ini";
  for (const auto& path : {content, settings}) {
    if (exists(path)) throw std::runtime_error(path.string() + " is already there");
  }
  const std::string defaults = read_file(conf_folder() / "troupe.ini");
  std::error_code error;
  create_directories(folder, error);
  if (!error)
    copy(conf_folder() / "content", content, std::filesystem::copy_options::recursive, error);
  if (error) throw std::system_error(error, "cannot make " + content.string());
  write_file(settings, defaults + "\ncontent = content\n");

  std::cout << content.string() << '\n' << settings.string() << '\n';
  std::cerr << fmt::format("To play it: troupe cluster --guests --config {}\n", settings.string());
  return EXIT_SUCCESS;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .operands = "DIR",
          .summary = "Copy the sample content and settings, to start a game from",
          .min_operands = 1,
          .max_operands = 1,
          .describe_options = [](auto) {},
          .run = start_game_folder,
          .details = "Makes DIR/content and DIR/troupe.ini, and overwrites nothing.\n"};
}

}  // namespace troupe::cli
