#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace troupe::net {

/// The static files of a web site, held in memory. A request can reach only these files, and hidden
/// files are left out. Any thread may use it.
class Pages {
 public:
  struct Page {
    std::string content_type;
    std::string body;
  };

  /// Reads `folder`, and serves the files of `sdk` under /sdk/. A missing folder counts as empty.
  /// Throws if the files cannot be read or are too large.
  explicit Pages(std::filesystem::path folder, std::filesystem::path sdk = {});

  /// Reads the folders again. If that throws, the old pages stay.
  void reload();

  /// Finds the page for an HTTP request's target. Returns null if there is none.
  std::shared_ptr<const Page> find(std::string_view target) const;

 private:
  using Files = std::map<std::string, std::shared_ptr<const Page>>;

  std::filesystem::path folder_;
  std::filesystem::path sdk_;
  mutable std::mutex mutex_;
  Files files_;
};

/// These headers go on every HTTP response.
inline constexpr std::array<std::array<const char*, 2>, 3> security_headers{
    {{"Content-Security-Policy",
      "default-src 'self'; connect-src 'self' ws: wss:; img-src 'self' data:; frame-ancestors "
      "'none'"},
     {"X-Content-Type-Options", "nosniff"},
     {"Cache-Control", "no-store"}}};

}  // namespace troupe::net
