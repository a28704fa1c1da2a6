#include "canvas.hpp"

#include <fmt/format.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include "phalanx/content/printable.hpp"

namespace phalanx::sample {
namespace {

std::string escape_sequence(Style style) {
  std::string codes = style.bold ? "\x1b[0;1" : "\x1b[0";
  if (style.ink != 0) codes += fmt::format(";38;5;{}", style.ink);
  if (style.paper != 0) codes += fmt::format(";48;5;{}", style.paper);
  return codes + "m";
}

}  // namespace

int text_columns(std::string_view text) { return icu::UnicodeString::fromUTF8(text).countChar32(); }

Canvas::Canvas(Size size) : size_(size), glyphs_(size.rows, std::vector<Glyph>(size.columns)) {}

int Canvas::write(int row, int column, std::string_view text, Style style, int limit) {
  const std::string safe = content::printable(text, "?");
  for (std::size_t end = 0; end < safe.size() && column < limit; ++column) {
    const std::size_t start = end;
    U8_FWD_1_UNSAFE(safe, end);
    if (contains(row, column)) glyphs_[row][column] = {safe.substr(start, end - start), style};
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
