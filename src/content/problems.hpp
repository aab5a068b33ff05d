#pragma once

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "content/load.hpp"

namespace troupe::content {

struct FileLocation {
  std::string file;
  int line = 0;  ///< From 1, or 0 for the whole file.
};

/// Something is wrong, and whoever catches this knows where.
struct ParseError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws Invalid with one problem. `column` may be empty.
[[noreturn]] void fail(const FileLocation& place, std::string_view column, std::string_view what);

/// Collects problems, so that one run reports them all.
class Problems {
 public:
  void add(const FileLocation& place, std::string_view column, std::string_view what);

  /// Runs `step` and keeps the problems that it throws as Invalid. Returns whether it finished.
  template <class Step>
  bool attempt(const Step& step) {
    try {
      step();
      return true;
    } catch (const InvalidContent& invalid) {
      lines_.insert(lines_.end(), invalid.problems().begin(), invalid.problems().end());
      return false;
    }
  }

  bool empty() const { return lines_.empty(); }

  /// Throws Invalid with each distinct problem, in the order found.
  void throw_if_any() const;

 private:
  std::vector<std::string> lines_;
};

/// What a designer should hear of, though the content loads. Each is kept once, in the order found.
class Notes {
 public:
  void add(std::string line);
  void add(const FileLocation& place, std::string_view column, std::string_view what);

  const std::vector<std::string>& lines() const { return lines_; }

 private:
  std::vector<std::string> lines_;
  std::set<std::string> seen_;
};

}  // namespace troupe::content
