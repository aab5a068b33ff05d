#pragma once

#include <boost/container/small_vector.hpp>
#include <string_view>

#include "lua/api.hpp"

namespace troupe::lua {

/// Pushes and returns what `tostring` gives, which never shows an address or the sign of NaN.
std::string_view push_text(lua_State* state, int index);

/// Replaces a NaN at `index` with the one NaN that scripts can see. Processors differ in its sign.
void normalize_nan(lua_State* state, int index);

/// The argument as a string, to which a number is converted.
std::string_view text_argument(lua_State* state, int index);

/// Makes a string, charging for it and keeping it within max_string_bytes as it grows.
class TextBuilder {
 public:
  explicit TextBuilder(lua_State* state) : state_(state) {}

  void add(std::string_view text);

  /// Adds a string or a number, and returns false for any other value.
  bool add_value(int index);

  /// Pushes the string. Returns 1, which a C function can return as its number of results.
  int push() const;

 private:
  lua_State* state_;
  boost::container::small_vector<char, 256> bytes_;
};

}  // namespace troupe::lua
