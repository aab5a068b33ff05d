#include "value/untrusted.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "value/msgpack.hpp"
#include "value/utf8.hpp"

namespace troupe::value {
namespace {

// The other half of the depth is left for the tables in which a script stores or forwards the
// value.
constexpr int max_untrusted_depth = max_depth / 2;

class UntrustedChecker {
 public:
  explicit UntrustedChecker(ByteSpan bytes) : in_(bytes) {}

  void check() {
    check_value(0);
    in_.expect_end();
  }

 private:
  void check_value(int depth) {
    const Token token = in_.next();
    if (token.is_table() && depth >= max_untrusted_depth) {
      throw BadValue("the value is more than " + std::to_string(max_untrusted_depth) + " deep");
    }
    switch (token.type) {
      case Token::Type::nil:
      case Token::Type::boolean:
        break;
      case Token::Type::integer:
        if (!is_safe(token.integer)) throw BadValue("an integer is beyond 2^53");
        break;
      case Token::Type::real:
        if (!std::isfinite(token.real)) throw BadValue("a number is not finite");
        break;
      case Token::Type::string:
        expect_utf8(token.text);
        break;
      case Token::Type::list:
        for (std::int64_t i = 0; i < token.integer; ++i) check_value(depth + 1);
        break;
      case Token::Type::map:
        check_map(token.integer, depth + 1);
        break;
    }
  }

  void check_map(std::int64_t count, int depth) {
    const auto first = std::ssize(keys_);
    for (std::int64_t i = 0; i < count; ++i) {
      const Token key = in_.next();
      if (key.type != Token::Type::string) throw BadValue("a key is not a string");
      expect_utf8(key.text);
      if (count > 1) keys_.push_back(key.text);
      check_value(depth);
    }
    // This sorts the keys and does not hash them, because an attacker could choose keys that
    // collide.
    const auto own = std::span(keys_).subspan(first);
    std::ranges::sort(own);
    if (std::ranges::adjacent_find(own) != own.end()) throw BadValue("a key is repeated");
    keys_.resize(first);
  }

  Unpacker in_;
  std::vector<std::string_view> keys_;  ///< A stack of the keys of each map that is being read.
};

}  // namespace

void check_untrusted(ByteSpan bytes) {
  if (!bytes.empty()) UntrustedChecker(bytes).check();
}

}  // namespace troupe::value
