#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace phalanx::content {

/// Equal for headings that differ only in letter case, in width or in how their words are joined.
std::string heading_letters(std::string_view heading);

/// Whether the column is for people alone.
bool is_notes_heading(std::string_view heading);

/// A list's entry by its number, or a table's member by its key.
using KeyStep = std::variant<std::size_t, std::string>;
using KeyPath = std::vector<KeyStep>;

/// The steps between a heading's dots, with `Cast Time` and `CastTime` as `cast_time`. The first is always a
/// key. Empty if one of them is.
KeyPath key_path_of(std::string_view heading);

}  // namespace phalanx::content
