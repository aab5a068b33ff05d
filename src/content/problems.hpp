#pragma once

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "content/load.hpp"

namespace troupe::content {

/// Where in the content a problem is.
struct FileLocation {
  std::string file;
  int line = 0;  ///< Counted from 1. It is 0 for the whole file.
};

/// Thrown by code that does not know where its input came from. The caller adds the location.
struct ParseError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws InvalidContent with one problem. `column` may be empty.
[[noreturn]] void fail(const FileLocation& location, std::string_view column,
                       std::string_view what);

/// Collects problems, so that one run reports them all.
class Problems {
 public:
  void add(const FileLocation& location, std::string_view column, std::string_view what);

  /// Runs `step`. If that throws InvalidContent, keeps its problems and returns false.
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

  /// If there are problems, throws InvalidContent with each distinct one, in the order found.
  void throw_if_any() const;

 private:
  std::vector<std::string> lines_;
};

/// Collects warnings, which do not stop the content from loading. Each is kept once, in the order
/// found.
class Notes {
 public:
  void add(std::string line);
  void add(const FileLocation& location, std::string_view column, std::string_view what);

  const std::vector<std::string>& lines() const { return lines_; }

 private:
  std::vector<std::string> lines_;
  std::set<std::string> seen_;
};

}  // namespace troupe::content
