#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace troupe::net {

/// A folder of web pages, read once. A request can name nothing but these files.
class Pages {
 public:
  struct Page {
    std::string content_type;
    std::string body;
  };

  /// A missing folder gives no pages.
  explicit Pages(const std::filesystem::path& folder);

  /// `target` is an HTTP request's. Null if there is no such page.
  const Page* find(std::string_view target) const;

 private:
  std::map<std::string, Page, std::less<>> pages_;
};

/// For every HTTP answer.
inline constexpr std::array<std::array<const char*, 2>, 3> protective_headers{
    {{"Content-Security-Policy",
      "default-src 'self'; connect-src 'self' ws: wss:; img-src 'self' data:; frame-ancestors "
      "'none'"},
     {"X-Content-Type-Options", "nosniff"},
     {"Cache-Control", "no-store"}}};

}  // namespace troupe::net
