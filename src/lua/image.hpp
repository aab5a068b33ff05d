#pragma once

#include <functional>
#include <span>
#include <string>

#include "lua/api.hpp"
#include "troupe/value.hpp"

/// Saving tables so that they come back exactly: shared tables and cycles too. Images are stored.
namespace troupe::lua {

/// A table on the stack, and what errors call it, such as "room.secret".
struct ImageRoot {
  int index = 0;
  std::string name;
};

/// How deep a table may lie in an image, by the shortest path to it.
inline constexpr int max_image_depth = 200;

/// The tables of an image lie on Lua's stack, which holds a million values.
inline constexpr std::size_t max_image_tables = 500'000;

/// Equal tables give equal bytes. Throws BadValue, naming the path, for a function, a userdata, a
/// frozen table, a table with a metatable, a key that is no string or integer, and past `max_bytes`
/// or max_image_depth.
Bytes save_image(lua_State* state, std::span<const ImageRoot> roots, std::size_t max_bytes);

/// Pushes the roots in their order, and returns how many they are. Throws BadValue if the image is
/// damaged.
int restore_image(lua_State* state, ByteSpan image);

/// A quick test for each tick. It throws if save_image() would throw for the table at `index`, and
/// returns a size that is at least the table's share of an image. The size depends only on the
/// table's contents. `name` is called only for an error.
///
/// `checked` may be the index of a table that has passed a check and been counted already. The
/// tables that it holds then need not be read or counted again.
std::size_t check_saveable(lua_State* state, int index, const std::function<std::string()>& name,
                           std::size_t max_bytes, int checked = 0);

}  // namespace troupe::lua
