// Reads the maps of the Moving AI benchmarks: a few lines of header, and then a letter for each cell.
#include <algorithm>
#include <charconv>

#include "maps/drawing.hpp"
#include "text.hpp"

namespace phalanx::content::maps {
namespace {

class Lines {
 public:
  Lines(std::string_view text, sim::Origin file) : rest_(text), origin_(std::move(file)) {}

  /// The next line that is not blank, without the blanks at its ends. It is empty at the end of the file.
  std::string_view next() {
    while (!rest_.empty()) {
      const std::string_view line = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
      ++origin_.line;
      if (const std::size_t first = line.find_first_not_of(" \t"); first != std::string_view::npos)
        return line.substr(first, line.find_last_not_of(" \t") + 1 - first);
    }
    return {};
  }

  [[nodiscard]] const sim::Origin& origin() const { return origin_; }

 private:
  std::string_view rest_;
  sim::Origin origin_;
};

void read_header(Lines& lines, sim::Grid& grid) {
  std::int64_t width = 0;
  std::int64_t height = 0;
  for (std::string line; (line = fold_case(lines.next())) != "map";) {
    const std::string word = line.substr(0, line.find_first_of(" \t"));
    const std::string value = trim(line.substr(word.size()));
    if (word == "type") {
      if (value != "octile")
        throw Fault(lines.origin(), "the map's type is " + sim::quote(value) + ", and only 'octile' is read");
    } else if (word == "width" || word == "height") {
      const auto [end, error] =
          std::from_chars(value.data(), value.data() + value.size(), word == "width" ? width : height);
      if (error != std::errc() || end != value.data() + value.size())
        throw Fault(lines.origin(), sim::quote(word) + " must be a whole number, not " + sim::quote(value));
    } else {
      throw Fault(lines.origin(),
                  "this is neither a Tiled map nor a Moving AI one, which begins with lines of 'type', "
                  "'height', 'width' and 'map'");
    }
  }
  if (width == 0 || height == 0)
    throw Fault(lines.origin(), "a 'height' and a 'width' of at least 1 must come before 'map'");
  check_size(width, height, lines.origin());
  grid.width = static_cast<std::int32_t>(width);
  grid.height = static_cast<std::int32_t>(height);
}

}  // namespace

Drawing read_moving_ai(std::string_view text, const sim::Origin& file) {
  constexpr std::string_view floors = ".GS";
  Drawing drawing{.origin = file};
  const sim::Grid& grid = drawing.grid;
  Lines lines(text, file);
  read_header(lines, drawing.grid);
  for (std::int32_t row = 0; row < grid.height; ++row) {
    const std::string_view line = lines.next();
    if (line.empty()) {
      throw Fault(lines.origin(), "the map ends after " + std::to_string(row) +
                                      " rows, but its 'height' is " + std::to_string(grid.height));
    }
    if (const std::size_t column = line.find_first_not_of(".GS@OTW"); column != std::string_view::npos) {
      throw Fault(lines.origin(), "cell [" + std::to_string(column) + ", " + std::to_string(row) +
                                      "] is neither floor ('.', 'G' or 'S') nor wall ('@', 'O', 'T' or 'W')");
    }
    if (std::ssize(line) != grid.width) {
      throw Fault(lines.origin(), "row " + std::to_string(row) + " has " + std::to_string(line.size()) +
                                      " cells, but the map's 'width' is " + std::to_string(grid.width));
    }
    for (const char letter : line)
      drawing.cells.push_back(floors.find(letter) != std::string_view::npos ? Palette::floor : Palette::wall);
  }
  if (!lines.next().empty())
    throw Fault(lines.origin(), "the map has more rows than its 'height' of " + std::to_string(grid.height));
  return drawing;
}

}  // namespace phalanx::content::maps
