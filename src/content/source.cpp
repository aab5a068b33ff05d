#include "content/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <climits>

#include "content/problems.hpp"
#include "content/text.hpp"
#include "core/files.hpp"

namespace troupe::content {
namespace {

// An archive is a heading line, followed by each file's name and contents, sorted by name. Each
// name and each contents is preceded by its length in 4 little-endian bytes.
constexpr std::size_t length_bytes = 4;

std::string archive_heading(int format) {
  return fmt::format("troupe content {}\n", format);
}

int format_of(std::string_view archive) {
  for (int format = 1; format <= latest_format; ++format) {
    if (archive.starts_with(archive_heading(format))) return format;
  }
  fail({"content archive"}, "",
       fmt::format("begins {}, and this release reads up to {}", in_quotes(take_line(archive)),
                   in_quotes(trimmed(archive_heading(latest_format)))));
}

void append_part(Bytes& archive, std::string_view part) {
  archive.resize(archive.size() + length_bytes);
  boost::endian::store_little_u32(&archive[archive.size() - length_bytes], part.size());
  append(archive, bytes_of(part));
}

ByteSpan take_bytes(ByteSpan& archive, std::size_t count) {
  if (archive.size() < count) fail({"content archive"}, "", "is cut short");
  const ByteSpan taken = archive.first(count);
  archive = archive.subspan(count);
  return taken;
}

std::string take_part(ByteSpan& archive) {
  const auto length = boost::endian::load_little_u32(take_bytes(archive, length_bytes).data());
  return std::string(text_of(take_bytes(archive, length)));
}

}  // namespace

Source::Source(ByteSpan archive) : format_(format_of(text_of(archive))) {
  take_bytes(archive, archive_heading(format_).size());
  while (!archive.empty()) {
    const std::string name = take_part(archive);
    files_[name] = take_part(archive);
  }
}

const std::string& Source::read(const std::string& name, std::size_t max_bytes) {
  const std::string shown = in_quotes(name, PATH_MAX);
  const auto check_size = [&](std::size_t size) {
    if (size > max_bytes)
      throw ParseError(fmt::format("{} is over {} MiB", shown, max_bytes >> 20));
  };
  if (const auto found = files_.find(name); found != files_.end()) {
    check_size(found->second.size());
    return found->second;
  }
  if (!folder_) throw ParseError(fmt::format("{} is not in the archive", shown));
  try {
    const std::filesystem::path path = *folder_ / name;
    check_size(file_size(path));
    return files_.emplace(name, read_file(path)).first->second;
  } catch (const std::system_error& error) {
    throw ParseError(fmt::format("cannot read {}: {}", shown, error.code().message()));
  }
}

std::vector<std::string> Source::list() const {
  if (!folder_) return names_read();
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(*folder_, error)) {
    names.push_back(entry.path().filename());
  }
  if (error) fail({*folder_}, "", "cannot read this folder: " + error.message());
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> Source::list_under(const std::string& subfolder) const {
  namespace fs = std::filesystem;
  std::vector<std::string> names;
  if (!folder_) {
    names = names_read();
    std::erase_if(names, [&](const std::string& name) { return !name.starts_with(subfolder); });
    return names;
  }
  std::error_code error;
  std::error_code ignored;
  const fs::path top = *folder_ / subfolder;
  if (!is_directory(top, ignored)) return names;
  fs::recursive_directory_iterator entry(top, fs::directory_options::follow_directory_symlink,
                                         error);
  for (int seen = 1; !error && entry != fs::end(entry); entry.increment(error), ++seen) {
    if (seen > limits::folder_entries || entry.depth() > limits::folder_depth) {
      fail({subfolder}, "",
           fmt::format("has more than {} files, or folders more than {} deep",
                       limits::folder_entries, limits::folder_depth));
    }
    if (is_hidden(entry->path())) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored)) {
      names.push_back(subfolder / entry->path().lexically_relative(top));
    }
  }
  if (error) fail({subfolder}, "", "cannot read this folder: " + error.message());
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> Source::names_read() const {
  std::vector<std::string> names;
  names.reserve(files_.size());
  for (const auto& [name, contents] : files_) names.push_back(name);
  return names;
}

Bytes Source::archive(int format) const {
  Bytes archive = copy_of(bytes_of(archive_heading(format)));
  for (const auto& [name, contents] : files_) {
    append_part(archive, name);
    append_part(archive, contents);
  }
  return archive;
}

std::string name_beside(const std::string& from, std::string reference) {
  std::ranges::replace(reference, '\\', '/');
  return (std::filesystem::path(from).parent_path() / reference).lexically_normal();
}

bool is_hidden(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with('~') || name.starts_with('#');
}

std::string extension_of(const std::string& name) {
  return lower_case(std::filesystem::path(name).extension().string());
}

}  // namespace troupe::content
