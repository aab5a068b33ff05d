#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace troupe::net {

/// A folder of web pages, held in memory. A request can name nothing but these files, and no hidden
/// one. Any thread may use it.
class Pages {
 public:
  struct Page {
    std::string content_type;
    std::string body;
  };

  /// A missing folder gives no pages. The files of `sdk` are under /sdk/. Throws if the files
  /// cannot be read or are too large.
  explicit Pages(std::filesystem::path folder, std::filesystem::path sdk = {});

  /// Throws as the constructor does, and then keeps the pages that it had.
  void reload();

  /// `target` is an HTTP request's. Null if there is no such page.
  std::shared_ptr<const Page> find(std::string_view target) const;

 private:
  using Files = std::map<std::string, std::shared_ptr<const Page>>;

  std::filesystem::path folder_;
  std::filesystem::path sdk_;
  mutable std::mutex mutex_;
  Files files_;
};

/// For every HTTP answer.
inline constexpr std::array<std::array<const char*, 2>, 3> protective_headers{
    {{"Content-Security-Policy",
      "default-src 'self'; connect-src 'self' ws: wss:; img-src 'self' data:; frame-ancestors "
      "'none'"},
     {"X-Content-Type-Options", "nosniff"},
     {"Cache-Control", "no-store"}}};

}  // namespace troupe::net
