#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace troupe::harness {

/// A new folder, removed with all that is in it.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// A copy of the sample content, for a test to change.
class ContentCopy : public TempFolder {
 public:
  ContentCopy();

  void add_row(const std::string& table, const std::string& row) const;
};

/// Consecutive free loopback ports, in blocks of ten. No other test takes them while this lives.
class Ports {
 public:
  explicit Ports(int tens = 1);
  Ports(const Ports&) = delete;
  Ports& operator=(const Ports&) = delete;
  ~Ports() { release(); }

  std::uint16_t first() const { return first_; }

 private:
  bool claim_ten(int from);
  void release();

  std::uint16_t first_ = 0;
  std::vector<int> claims_;
};

}  // namespace troupe::harness
