#include "map/queries.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

#include "phalanx/content/decode_text.hpp"
#include "phalanx/content/limits.hpp"
#include "phalanx/content/printable.hpp"

namespace phalanx::tools {
namespace {

template <class Number>
bool read_whole_word(const std::string& word, Number& number) {
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size();
}

/// It counts from the end of the row, since the map's name before the numbers may have spaces.
sim::Result<PathQuery> read_path_query(const std::vector<std::string>& words, const sim::Grid& grid) {
  PathQuery query;
  auto word = words.rbegin();
  const auto next = [&](auto& number) {
    if (word == words.rend()) return false;
    return read_whole_word(*word++, number);
  };
  if (!next(query.published) || !next(query.to.row) || !next(query.to.column) || !next(query.from.row) ||
      !next(query.from.column) || !std::isfinite(query.published)) {
    return sim::Error{
        "a query must end with five numbers: the start's x and y, the goal's x and y, and the length"};
  }
  // The benchmarks' own reader scales a query that is for another size, which gives no length to compare.
  std::int32_t width = 0;
  std::int32_t height = 0;
  if (next(height) && next(width) && (width != grid.width || height != grid.height)) {
    return sim::Error{fmt::format("this query is for a map of {} by {} cells, and the map is {} by {}", width,
                                  height, grid.width, grid.height)};
  }
  for (const sim::MapCell cell : {query.from, query.to}) {
    if (!grid.contains(cell))
      return sim::Error{fmt::format("cell [{}, {}] is outside the map", cell.column, cell.row)};
  }
  return query;
}

std::optional<std::string> text_of_queries(const std::filesystem::path& file, const sim::Origin& origin,
                                           sim::Diagnostics& diagnostics) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (!error && size > content::limits::max_total_bytes)
    error = std::make_error_code(std::errc::file_too_large);
  std::string bytes(error ? 0 : size, '\0');
  if (!error && !std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    error = {errno, std::generic_category()};
  if (!error) return content::decode_text(bytes, origin, diagnostics);
  diagnostics.error(origin, "cannot be read: " + error.message());
  return std::nullopt;
}

}  // namespace

std::optional<std::vector<PathQuery>> read_path_queries(const std::filesystem::path& file,
                                                        const sim::Grid& grid,
                                                        sim::Diagnostics& diagnostics) {
  sim::Origin origin{std::make_shared<const std::string>(content::printable(file.string()))};
  const std::optional<std::string> text = text_of_queries(file, origin, diagnostics);
  if (!text) return std::nullopt;
  std::vector<PathQuery> queries;
  std::istringstream lines(*text);
  for (std::string line; std::getline(lines, line);) {
    ++origin.line;
    std::istringstream row(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(row), {});
    if (words.empty() || (queries.empty() && words.front() == "version")) continue;
    const sim::Result<PathQuery> query = read_path_query(words, grid);
    if (!query) {
      diagnostics.error(origin, query.error().message);
      return std::nullopt;
    }
    queries.emplace_back(*query).line = origin.line;
  }
  if (!queries.empty()) return queries;
  diagnostics.error({origin.file}, "has no queries");
  return std::nullopt;
}

}  // namespace phalanx::tools
