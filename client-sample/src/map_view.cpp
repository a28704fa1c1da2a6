#include "map_view.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include "phalanx/client/map.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::sample {
namespace {

constexpr int ruler_columns = 4;
constexpr Style ruler_style{242};
constexpr std::uint8_t zone_paper = 22;

struct Look {
  std::string glyph;
  Style style;
};

/// A wide character, or one with no width of its own, would shift the rest of its row.
bool fills_one_column(const std::string& text) {
  const UChar32 character = icu::UnicodeString::fromUTF8(text).char32At(0);
  const std::int32_t width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  return !text.empty() && u_isgraph(character) != 0 && (U_GET_GC_MASK(character) & U_GC_M_MASK) == 0 &&
         width != U_EA_WIDE && width != U_EA_FULLWIDTH;
}

std::vector<Look> looks_of(const sim::Catalog& catalog) {
  constexpr std::array<std::uint8_t, 8> inks{137, 71, 68, 174, 143, 73, 139, 173};
  std::vector<Look> looks;
  for (const sim::Terrain& terrain : catalog.map->terrains) {
    const std::size_t id = looks.size();
    Look& look = looks.emplace_back(Look{terrain.symbol, {inks.at(id % inks.size())}});
    if (!fills_one_column(look.glyph)) {
      const char initial = catalog.terrains.names()[id][0];
      look.glyph = initial > ' ' && initial <= '~' ? initial : '?';
    }
    if (id == index(sim::TerrainId::floor)) look.style.ink = 240;
    if (id == index(sim::TerrainId::wall)) look.style.ink = 246;
    if (terrain.has(sim::Blocks::move)) look.style.paper = 237;
  }
  return looks;
}

bool is_in_zone(const client::Deploying* deploying, sim::Point point) {
  return deploying != nullptr && !deploying->units.empty() && point.x >= deploying->zone_min.x &&
         point.x <= deploying->zone_max.x && point.y >= deploying->zone_min.y &&
         point.y <= deploying->zone_max.y;
}

/// The cells `[first, second)` that one of `parts` characters stands for.
std::pair<int, int> share_of(int part, int parts, int cells) {
  const auto start = [&](int at) { return (at * cells + parts - 1) / parts; };
  const int first = std::min(start(part), cells - 1);
  return {first, std::max(start(part + 1), first + 1)};
}

}  // namespace

MapView::MapView(const sim::Catalog& catalog, const sim::State& state, Box room)
    : catalog_(&catalog),
      map_(catalog.map.get()),
      cells_(client::terrain_cells(*map_, state)),
      sight_(client::sight_cells(*map_, state)),
      room_(room) {
  // Hexes need an even width, since odd rows are shifted by half of it.
  const auto columns_at = [&](int width) { return map_->width * width + (map_->is_hex() ? width / 2 : 0); };
  for (const int width : {4, 3, 2, 1}) {
    if ((map_->is_hex() && width % 2 != 0) || columns_at(width) > room.columns || map_->height > room.rows)
      continue;
    cell_columns_ = width;
    cell_rows_ = width == 4 && 2 * map_->height < room.rows ? 2 : 1;
    box_ = {0, 0, map_->height * cell_rows_, columns_at(width)};
    break;
  }
  if (cell_columns_ == 0) {
    box_ = {0, 0, std::clamp(room.rows, 1, map_->height), std::clamp(room.columns, 1, map_->width)};
  }
  box_.row = room.row + (room.rows - box_.rows + 1) / 2;
  box_.column = room.column + (room.columns - box_.columns) / 2;
}

int MapView::label_columns() const { return map_->movement == sim::Movement::cells ? cell_columns_ : 0; }

std::pair<int, int> MapView::corner_of(sim::MapCell cell) const {
  if (cell_columns_ == 0) {
    return {box_.row + cell.row * box_.rows / map_->height,
            box_.column + cell.column * box_.columns / map_->width};
  }
  const int shift = map_->is_hex() && cell.row % 2 != 0 ? cell_columns_ / 2 : 0;
  return {box_.row + cell.row * cell_rows_, box_.column + cell.column * cell_columns_ + shift};
}

std::pair<int, int> MapView::place(const UnitView& figure) const {
  const sim::MapCell cell = map_->cell_at(figure.at());
  return corner_of({std::clamp(cell.column, 0, map_->width - 1), std::clamp(cell.row, 0, map_->height - 1)});
}

/// A wall that is one cell thick must show, so any terrain that could cross the block beats floor.
sim::TerrainId MapView::most_telling(int row, int column) const {
  const auto [top, bottom] = share_of(row, box_.rows, map_->height);
  const auto [left, right] = share_of(column, box_.columns, map_->width);
  std::array<int, sim::limits::max_terrains> counts{};
  for (int at = top; at < bottom; ++at) {
    for (const sim::TerrainId terrain : std::span(cells_).subspan(map_->index_of({left, at}), right - left))
      ++counts[index(terrain)];
  }
  const int floors = std::exchange(counts[index(sim::TerrainId::floor)], 0);
  const auto commonest = std::ranges::max_element(counts) - counts.begin();
  const bool shows = floors == 0 || counts[commonest] >= std::min(bottom - top, right - left);
  return shows ? static_cast<sim::TerrainId>(commonest) : sim::TerrainId::floor;
}

void MapView::draw(Canvas& canvas, const client::Deploying* deploying) const {
  const std::vector<Look> looks = looks_of(*catalog_);
  const auto paint = [&](Box area, sim::TerrainId terrain, sim::MapCell cell) {
    Look look = looks[index(terrain)];
    if (look.style.paper == 0 && is_in_zone(deploying, map_->centre(cell))) look.style.paper = zone_paper;
    const client::CellSight sight = sight_[map_->index_of(cell)];
    // Every client has the map as it began, so walls show even where the team has never been.
    const bool is_shrouded = sight == client::CellSight::never_seen && terrain == sim::TerrainId::floor;
    if (sight != client::CellSight::in_sight) look.style = fog_style;
    if (is_shrouded) look.glyph = shroud_glyph;
    for (int i = 0; i < area.rows * area.columns; ++i) {
      const int row = area.row + i / area.columns;
      const int column = area.column + i % area.columns;
      // One mark for each cell of floor leaves the grid to be seen.
      const bool is_marked = i == 0 || is_shrouded || terrain != sim::TerrainId::floor;
      if (canvas.is_blank(row, column)) canvas.write(row, column, is_marked ? look.glyph : " ", look.style);
    }
  };
  if (cell_columns_ == 0) {
    for (int i = 0; i < box_.rows * box_.columns; ++i) {
      const int row = i / box_.columns;
      const int column = i % box_.columns;
      paint(
          {box_.row + row, box_.column + column, 1, 1}, most_telling(row, column),
          {share_of(column, box_.columns, map_->width).first, share_of(row, box_.rows, map_->height).first});
    }
    return;
  }
  for (sim::MapCell cell; cell.row < map_->height; ++cell.row) {
    for (cell.column = 0; cell.column < map_->width; ++cell.column) {
      const auto [row, column] = corner_of(cell);
      paint({row, column, cell_rows_, cell_columns_}, cells_[map_->index_of(cell)], cell);
    }
  }
  draw_rulers(canvas);
}

void MapView::draw_rulers(Canvas& canvas) const {
  const int every_columns = cell_columns_ >= 3 ? 1 : 5;
  for (int column = 0; box_.row > room_.row && column < map_->width; column += every_columns) {
    canvas.write(box_.row - 1, corner_of({column, 0}).second, std::to_string(column), ruler_style,
                 room_.right());
  }
  for (int row = 0; box_.column - ruler_columns >= room_.column && row < map_->height; ++row) {
    canvas.write(corner_of({0, row}).first, box_.column - ruler_columns, fmt::format("{:>3}", row),
                 ruler_style);
  }
}

void MapView::draw_legend(Canvas& canvas, Box line) const {
  const std::string size =
      fmt::format(" {} × {} {} ", map_->width, map_->height, map_->is_hex() ? "hexes" : "cells");
  const int limit = line.right() - text_columns(size);
  canvas.write(line.row, limit, size, ruler_style);

  sim::TerrainSet present = 0;
  for (const sim::TerrainId terrain : cells_) present |= sim::TerrainSet{1} << index(terrain);
  const std::vector<Look> looks = looks_of(*catalog_);
  int column = line.column;
  for (std::size_t id = index(sim::TerrainId::wall); id < looks.size(); ++id) {
    if (!has_terrain(present, static_cast<sim::TerrainId>(id))) continue;
    const std::string entry = fmt::format(" {} {} ", looks[id].glyph, catalog_->terrains.names()[id]);
    column = canvas.write(line.row, column, entry, {looks[id].style.ink}, limit);
  }
}

}  // namespace phalanx::sample
