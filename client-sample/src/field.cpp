#include "field.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include "map_view.hpp"
#include "phalanx/client/abilities.hpp"
#include "styles.hpp"

namespace phalanx::sample {
namespace {

constexpr std::uint8_t debuff_paper = 53;
constexpr std::size_t most_numbered_figures = 48;

int place_on_axis(double value, double least, double most, int cells) {
  const double fraction = most > least ? (value - least) / (most - least) : 0.5;
  return static_cast<int>(std::lround(fraction * (cells - 1)));
}

/// Neighbours that would hide each other stand side by side.
int nearest_gap(const Canvas& canvas, int row, int column, int width) {
  const auto fits = [&](int start) {
    for (int at = start - 1; at <= start + width; ++at) {
      if (!canvas.is_blank(row, at)) return false;
    }
    return true;
  };
  for (int step = 0; step <= 3 * width; ++step) {
    if (fits(column + step)) return column + step;
    if (fits(column - step)) return column - step;
  }
  return column;
}

/// Gives as much of "k12" as fits. The number matters more, since orders name it.
std::string label_of(const UnitView& figure, std::size_t most_columns) {
  std::string initial(figure.type.substr(0, 1));
  if (initial.empty() || static_cast<unsigned char>(initial.front()) >= 0x80) initial = "●";
  const std::string id = std::to_string(figure.id);
  if (id.size() < most_columns) return initial + id;
  return id.size() == most_columns ? id : initial;
}

/// Where units stand on cells of `cell_columns` characters, each label stays within its cell.
template <class Place>
void draw_figures(Canvas& canvas, Box box, const std::vector<UnitView>& figures, int cell_columns,
                  Place place) {
  const bool is_numbered = cell_columns == 0 && figures.size() <= most_numbered_figures;
  for (const UnitView& figure : figures) {
    auto [row, column] = place(figure);
    const std::string label = label_of(figure, is_numbered ? std::string::npos : cell_columns);
    const int width = text_columns(label);
    if (is_numbered) column = nearest_gap(canvas, row, column, width);
    Style style = team_style(figure.team);
    if (figure.has_debuff()) style.paper = debuff_paper;
    if (is_numbered || canvas.is_blank(row, column)) {
      canvas.write(row, std::max(box.column, std::min(column, box.right() - width)), label, style);
    }
  }
}

/// Marks each corpse, each unit's last seen place and the rim of each zone, wherever no living unit is drawn.
template <class Place>
void draw_ground(Canvas& canvas, Box box, const client::Session& session, Place place) {
  constexpr int marks_in_a_rim = 48;
  const auto mark = [&](const UnitView& spot, std::string_view glyph) {
    const auto [row, column] = place(spot);
    if (row >= box.row && row < box.row + box.rows && column >= box.column && column < box.right() &&
        canvas.is_blank(row, column))
      canvas.write(row, column, glyph, {team_style(spot.team).ink});
  };
  for (const UnitView& corpse : read_corpses(session.state(), session.catalog())) mark(corpse, "†");
  for (const UnitView& lost : read_last_seen(session.state(), session.catalog())) mark(lost, "?");
  for (const client::Zone& zone : client::zones_in(session.state())) {
    for (int i = 0; i < marks_in_a_rim; ++i) {
      const double angle = 2 * std::numbers::pi * i / marks_in_a_rim;
      mark({.team = number(zone.team),
            .x = (zone.at.x.raw + std::cos(angle) * zone.radius.raw) / sim::Fixed::scale,
            .y = (zone.at.y.raw + std::sin(angle) * zone.radius.raw) / sim::Fixed::scale},
           "░");
    }
  }
}

/// Shades whatever is beyond the vision of a team's units.
void draw_open_fog(Canvas& canvas, Box box, const Extent& extent, const sim::State& view) {
  const sim::Team viewer = client::view_team(view);
  if (viewer == sim::Team::none || box.rows < 2 || box.columns < 2 || extent.left > extent.right) return;
  const auto cells = [&](std::string_view name) { return view.column("units", name); };
  const std::array columns{cells("allegiance"), cells("x"), cells("y"), cells("value.vision")};
  const auto& [side, x, y, vision] = columns;
  const std::size_t units = std::ranges::min(columns, {}, &std::span<const sim::Cell>::size).size();
  constexpr double scale = sim::Fixed::scale;
  const double step = (extent.right - extent.left) / (box.columns - 1);
  for (int row = 0; row < box.rows; ++row) {
    const double row_y = extent.top - (extent.top - extent.bottom) * row / (box.rows - 1);
    // Each circle covers one run of the row, which adds 1 where it begins and takes it off where it ends.
    std::vector<int> edges(box.columns + 1);
    for (std::size_t unit = 0; unit < units; ++unit) {
      const double square = std::pow(vision[unit] / scale, 2) - std::pow(y[unit] / scale - row_y, 2);
      if (side[unit] != number(viewer) || square < 0) continue;
      const auto edge = [&](double offset) {
        return static_cast<std::size_t>(
            std::clamp<double>(std::ceil((x[unit] / scale + offset - extent.left) / step), 0, box.columns));
      };
      ++edges[edge(-std::sqrt(square))];
      --edges[edge(std::sqrt(square))];
    }
    for (int column = 0, watchers = 0; column < box.columns; ++column) {
      watchers += edges[column];
      if (watchers == 0 && canvas.is_blank(box.row + row, box.column + column))
        canvas.write(box.row + row, box.column + column, shroud_glyph, fog_style);
    }
  }
}

}  // namespace

void widen(Extent& extent, const std::vector<UnitView>& figures) {
  for (const UnitView& figure : figures) {
    extent = {std::min(extent.left, std::floor(figure.x - 1)),
              std::max(extent.right, std::ceil(figure.x + 1)), std::min(extent.bottom, std::floor(figure.y)),
              std::max(extent.top, std::ceil(figure.y))};
  }
}

void widen(Extent& extent, const client::Deploying& deploying) {
  if (deploying.units.empty()) return;
  for (const sim::Point corner : {deploying.zone_min, deploying.zone_max}) {
    widen(extent, std::vector{UnitView{.x = corner.x.raw / double{sim::Fixed::scale},
                                       .y = corner.y.raw / double{sim::Fixed::scale}}});
  }
}

void draw_open_field(Canvas& canvas, Box box, const Extent& extent, const client::Session& session,
                     const std::vector<UnitView>& figures) {
  const auto place = [&](const UnitView& figure) {
    return std::pair(box.row + box.rows - 1 - place_on_axis(figure.y, extent.bottom, extent.top, box.rows),
                     box.column + place_on_axis(figure.x, extent.left, extent.right, box.columns));
  };
  draw_figures(canvas, box, figures, 0, place);
  draw_ground(canvas, box, session, place);
  draw_open_fog(canvas, box, extent, session.state());
}

void draw_map(Canvas& canvas, Box box, const client::Session& session, const std::vector<UnitView>& figures) {
  const MapView view(session.catalog(), session.state(), box);
  const auto place = [&](const UnitView& figure) { return view.place(figure); };
  draw_figures(canvas, view.box(), figures, view.label_columns(), place);
  draw_ground(canvas, view.box(), session, place);
  view.draw(canvas, session.deployment());
  view.draw_legend(canvas, {box.row + box.rows, box.column, 1, box.columns});
}

}  // namespace phalanx::sample
