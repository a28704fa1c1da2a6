#include "canvas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "phalanx/sample/describe.hpp"

namespace phalanx::sample {
namespace {

bool continues_code_point(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

std::string escape_sequence(Style style) {
  std::string codes = style.bold ? "\x1b[0;1" : "\x1b[0";
  if (style.ink != 0) codes += fmt::format(";38;5;{}", style.ink);
  if (style.paper != 0) codes += fmt::format(";48;5;{}", style.paper);
  return codes + "m";
}

}  // namespace

int text_columns(std::string_view text) {
  return static_cast<int>(text.size() - std::ranges::count_if(text, continues_code_point));
}

Canvas::Canvas(Size size) : size_(size), glyphs_(size.rows, std::vector<Glyph>(size.columns)) {}

int Canvas::write(int row, int column, std::string_view text, Style style, int limit) {
  const std::string safe = printable(text);
  for (auto start = safe.begin(); start != safe.end() && column < limit; ++column) {
    const auto end = std::find_if_not(start + 1, safe.end(), continues_code_point);
    if (contains(row, column)) glyphs_[row][column] = {std::string(start, end), style};
    start = end;
  }
  return column;
}

void Canvas::repeat(int row, int column, int count, std::string_view glyph, Style style) {
  for (int i = 0; i < count; ++i) write(row, column + i, glyph, style);
}

bool Canvas::is_blank(int row, int column) const {
  return contains(row, column) && glyphs_[row][column].text == " ";
}

bool Canvas::contains(int row, int column) const {
  return row >= 0 && row < size_.rows && column >= 0 && column < size_.columns;
}

std::vector<std::string> Canvas::lines() const {
  std::vector<std::string> all;
  for (const std::vector<Glyph>& row : glyphs_) {
    std::string& line = all.emplace_back();
    Style style;
    for (const Glyph& glyph : row) {
      if (glyph.style != style) line += escape_sequence(glyph.style);
      style = glyph.style;
      line += glyph.text;
    }
    line += escape_sequence({});
  }
  return all;
}

}  // namespace phalanx::sample
