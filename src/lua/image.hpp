#pragma once

#include <functional>
#include <span>
#include <string>

#include "lua/api.hpp"
#include "troupe/value.hpp"

/// An image is a stored copy of some Lua tables, from which they can be restored exactly. It keeps
/// shared tables and cycles. A scripted room's checkpoint holds one.
namespace troupe::lua {

/// A table to save: its index on the stack, and its name in errors, such as "room.secret".
struct ImageRoot {
  int index = 0;
  std::string name;
};

/// How deeply a table may be nested in an image, measured along the shortest path to it.
inline constexpr int max_image_depth = 200;

/// All of an image's tables are on Lua's stack at once, and that holds a million values.
inline constexpr std::size_t max_image_tables = 500'000;

/// Saves the roots and all tables within them. Equal tables give equal bytes.
///
/// Throws BadValue, naming the path, for a function, a userdata, a frozen table, a table with a
/// metatable, or a key that is neither a string nor an integer. It also throws past `max_bytes` or
/// max_image_depth.
Bytes save_image(lua_State* state, std::span<const ImageRoot> roots, std::size_t max_bytes);

/// Pushes the roots in the order in which they were saved, and returns their number. Throws
/// BadValue if the image is damaged.
int restore_image(lua_State* state, ByteSpan image);

/// Throws if save_image() would throw for the table at `index`, but is quick enough to run in every
/// tick. Returns an upper bound on the bytes that the table adds to an image, which depends only on
/// its contents. `name` is called only for an error.
///
/// `checked` may be the index of another table that has already been checked and counted. The
/// tables that it holds may then be skipped.
std::size_t check_saveable(lua_State* state, int index, const std::function<std::string()>& name,
                           std::size_t max_bytes, int checked = 0);

}  // namespace troupe::lua
