#pragma once

#include <cstddef>
#include <cstdint>

/// The upper limits on content. The rules rely on them, and docs/reference/content.md lists them.
namespace troupe::content::limits {

inline constexpr std::size_t file_bytes = 256 << 20;
inline constexpr int rows = 100'000;
inline constexpr std::size_t name_bytes = 128;
inline constexpr std::size_t list_items = 1000;

inline constexpr std::size_t scripts = 1000;
inline constexpr std::size_t script_bytes = 1 << 20;
inline constexpr std::size_t all_scripts_bytes = 16 << 20;
/// How many files and folders there may be under `scripts/`, and how deeply they may be nested.
inline constexpr int folder_entries = 20'000;
inline constexpr int folder_depth = 16;

inline constexpr std::size_t declared_tables = 200;
inline constexpr std::size_t declared_columns = 100;
inline constexpr std::size_t text_bytes = 4096;
/// The encoded size of all rows that scripts can read.
inline constexpr std::size_t table_bytes = 256 << 20;

inline constexpr int id = 2'000'000'000;
inline constexpr int integer = 1'000'000'000;
inline constexpr int seconds = 24 * 60 * 60;
inline constexpr int ticks = 10'000'000;
inline constexpr int speed = 1000;
inline constexpr int distance = 1024;
inline constexpr int stacks = 1000;

inline constexpr int map_side = 4096;
inline constexpr int coordinate = 30'000;
/// The total number of cells in the layers and wall objects of one map.
inline constexpr std::int64_t painted_cells = std::int64_t{32} * map_side * map_side;
inline constexpr int map_elements = 2'000'000;
inline constexpr std::size_t map_nesting = 100;

inline constexpr int teams = 255;
inline constexpr int capacity = 50'000;
/// The monsters of one world, or the enemies of one battle.
inline constexpr int creatures = 10'000;
/// The total number of map objects and battle enemies in all rooms.
inline constexpr std::size_t placements = 1'000'000;

}  // namespace troupe::content::limits
