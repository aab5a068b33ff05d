#include "net/pages.hpp"

#include "core/files.hpp"

namespace troupe::net {
namespace {

std::string content_type_of(const std::filesystem::path& file) {
  const std::map<std::string, std::string> types{
      {".html", "text/html; charset=utf-8"}, {".js", "text/javascript"}, {".css", "text/css"},
      {".json", "application/json"},         {".svg", "image/svg+xml"},  {".png", "image/png"}};
  const auto found = types.find(file.extension());
  return found == types.end() ? "application/octet-stream" : found->second;
}

}  // namespace

Pages::Pages(const std::filesystem::path& folder) {
  if (!is_directory(folder)) return;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (!file.is_regular_file()) continue;
    pages_["/" + file.path().lexically_relative(folder).string()] = {content_type_of(file),
                                                                     read_file(file)};
  }
}

const Pages::Page* Pages::find(std::string_view target) const {
  const std::string_view path = target.substr(0, target.find('?'));
  const auto found = pages_.find(path == "/" ? "/index.html" : path);
  return found == pages_.end() ? nullptr : &found->second;
}

}  // namespace troupe::net
