#include "net/pages.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/url/pct_string_view.hpp>

#include "core/files.hpp"

namespace troupe::net {
namespace {

constexpr std::uintmax_t max_page_bytes = 256 << 20;

std::string content_type_of(const std::filesystem::path& file) {
  static const std::map<std::string, std::string> types{{".html", "text/html; charset=utf-8"},
                                                        {".txt", "text/plain; charset=utf-8"},
                                                        {".js", "text/javascript"},
                                                        {".mjs", "text/javascript"},
                                                        {".css", "text/css"},
                                                        {".json", "application/json"},
                                                        {".svg", "image/svg+xml"},
                                                        {".png", "image/png"},
                                                        {".jpg", "image/jpeg"},
                                                        {".jpeg", "image/jpeg"},
                                                        {".gif", "image/gif"},
                                                        {".webp", "image/webp"},
                                                        {".ico", "image/x-icon"},
                                                        {".mp3", "audio/mpeg"},
                                                        {".ogg", "audio/ogg"},
                                                        {".wav", "audio/wav"},
                                                        {".woff2", "font/woff2"}};
  const auto found = types.find(boost::to_lower_copy(file.extension().string()));
  return found == types.end() ? "application/octet-stream" : found->second;
}

}  // namespace

Pages::Pages(std::filesystem::path folder, std::filesystem::path sdk)
    : folder_(std::move(folder)), sdk_(std::move(sdk)) {
  reload();
}

void Pages::reload() {
  namespace fs = std::filesystem;
  Files files;
  std::uintmax_t bytes = 0;
  for (const auto& [prefix, folder] : {std::pair("/sdk/", sdk_), std::pair("/", folder_)}) {
    if (!is_directory(folder)) continue;
    for (fs::recursive_directory_iterator file(folder); file != fs::end(file); ++file) {
      const bool is_hidden = file->path().filename().string().starts_with('.');
      if (is_hidden) file.disable_recursion_pending();
      if (is_hidden || !file->is_regular_file()) continue;
      bytes += file->file_size();
      if (bytes > max_page_bytes) {
        throw std::runtime_error(fmt::format("{} has over {} MiB; serve it from a web server",
                                             folder.string(), max_page_bytes >> 20));
      }
      const auto page = std::make_shared<Page>();
      page->content_type = content_type_of(*file);
      page->body = read_file(*file);
      files[prefix + file->path().lexically_relative(folder).string()] = page;
    }
  }
  const std::lock_guard lock(mutex_);
  files_.swap(files);
}

std::shared_ptr<const Pages::Page> Pages::find(std::string_view target) const {
  const auto encoded = boost::urls::make_pct_string_view(target.substr(0, target.find('?')));
  if (!encoded) return nullptr;
  const std::string path = encoded->decode();
  const std::lock_guard lock(mutex_);
  const auto found = files_.find(path == "/" ? "/index.html" : path);
  return found == files_.end() ? nullptr : found->second;
}

}  // namespace troupe::net
