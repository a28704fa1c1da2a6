#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sample/picture.hpp"

namespace phalanx::sample {

/// Colours are numbers in the terminal's palette of 256; 0 leaves its own.
struct Style {
  std::uint8_t ink = 0;
  std::uint8_t paper = 0;
  bool bold = false;

  friend bool operator==(Style, Style) = default;
};

/// For ground that is out of sight, and for what has never been in it.
inline constexpr Style fog_style{238, 233};
inline constexpr std::string_view shroud_glyph = "▒";

struct Box {
  int row = 0;
  int column = 0;
  int rows = 0;
  int columns = 0;

  [[nodiscard]] int right() const { return column + columns; }
};

/// A grid of coloured characters. What falls outside is cut off.
class Canvas {
 public:
  explicit Canvas(Size size);

  /// Writes from a place up to the column `limit`, and gives the column after the text.
  int write(int row, int column, std::string_view text, Style style = {}, int limit = 1 << 16);
  void repeat(int row, int column, int count, std::string_view glyph, Style style);
  [[nodiscard]] bool is_blank(int row, int column) const;

  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  struct Glyph {
    std::string text = " ";
    Style style;
  };

  [[nodiscard]] bool contains(int row, int column) const;

  Size size_;
  std::vector<std::vector<Glyph>> glyphs_;
};

/// The number of code points, each of which is taken to fill one column.
int text_columns(std::string_view text);

}  // namespace phalanx::sample
