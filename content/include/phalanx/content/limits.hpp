#pragma once

#include <cstddef>

/// Bounds on the files of one scenario or pack. docs/files.md and docs/tables.md list them.
namespace phalanx::content::limits {

inline constexpr std::size_t max_include_depth = 16;
inline constexpr std::size_t max_files = 1024;
inline constexpr std::size_t max_folder_entries = 16'384;
inline constexpr std::size_t max_file_bytes = std::size_t{8} << 20U;
inline constexpr std::size_t max_total_bytes = std::size_t{32} << 20U;
inline constexpr std::size_t max_script_entries = 100'000;
inline constexpr std::size_t max_table_columns = 1024;
/// Of the keys, and of the combinations of keys in nested tables, that one scenario's CSV tables fill.
inline constexpr std::size_t max_table_shapes = 2048;
/// Of all that `extends` copies. Text and keys count as one more value for each `inherited_bytes_per_value`.
inline constexpr std::size_t max_inherited_values = 1'000'000;
inline constexpr std::size_t inherited_bytes_per_value = 32;
/// Of the elements in one of Tiled's files, and of those and their attributes together.
inline constexpr std::size_t max_map_depth = 64;
inline constexpr std::size_t max_map_parts = 500'000;
/// In all the tile layers of a map, which makes 16 layers of the largest.
inline constexpr std::size_t max_layer_cells = std::size_t{64} << 20U;

}  // namespace phalanx::content::limits
