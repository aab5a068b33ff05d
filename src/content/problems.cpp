#include "content/problems.hpp"

#include <fmt/format.h>

#include <unordered_set>

namespace troupe::content {
namespace {

std::string problem_line(const FileLocation& location, std::string_view column,
                         std::string_view what) {
  std::string line = location.file;
  if (location.line > 0) line += fmt::format(":{}", location.line);
  if (!column.empty()) line += fmt::format(": {}", column);
  return fmt::format("{}: {}", line, what);
}

}  // namespace

InvalidContent::InvalidContent(std::vector<std::string> problems)
    : std::runtime_error(fmt::to_string(fmt::join(problems, "\n"))),
      problems_(std::move(problems)) {}

void fail(const FileLocation& location, std::string_view column, std::string_view what) {
  throw InvalidContent({problem_line(location, column, what)});
}

void Problems::add(const FileLocation& location, std::string_view column, std::string_view what) {
  lines_.push_back(problem_line(location, column, what));
}

void Problems::throw_if_any() const {
  if (lines_.empty()) return;
  std::vector<std::string> distinct;
  std::unordered_set<std::string_view> seen;
  for (const std::string& line : lines_) {
    if (seen.insert(line).second) distinct.push_back(line);
  }
  throw InvalidContent(std::move(distinct));
}

void Notes::add(std::string line) {
  if (seen_.insert(line).second) lines_.push_back(std::move(line));
}

void Notes::add(const FileLocation& location, std::string_view column, std::string_view what) {
  add(problem_line(location, column, what));
}

}  // namespace troupe::content
