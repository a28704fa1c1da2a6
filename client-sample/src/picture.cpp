#include "phalanx/sample/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <span>

#include "canvas.hpp"
#include "fog_words.hpp"
#include "life_words.hpp"
#include "map_view.hpp"
#include "phalanx/client/abilities.hpp"
#include "phalanx/sample/describe.hpp"
#include "scene.hpp"
#include "seat_words.hpp"

namespace phalanx::sample {
namespace {

constexpr Style faint{242};
constexpr Style good{78};
constexpr Style bad{203, 0, true};
constexpr Style debuff{177};
constexpr std::uint8_t debuff_paper = 53;
constexpr std::uint8_t banner_paper = 236;
constexpr std::size_t most_news = 32;
constexpr std::size_t most_numbered_figures = 48;

using Teams = std::map<sim::Cell, std::vector<const UnitView*>>;

Style team_style(sim::Cell team) {
  constexpr std::array<std::uint8_t, 6> inks{250, 75, 209, 114, 221, 213};
  return {inks.at(static_cast<std::size_t>(team) % inks.size()), 0, true};
}

void draw_banner(Canvas& canvas, const client::Session& session, int columns) {
  const client::Status& status = session.status();
  const Style text{252, banner_paper};
  canvas.repeat(0, 0, columns, " ", text);
  const std::string proof = fmt::format(" ✔ {} verified ", status.verified_ticks);
  const std::string desyncs = fmt::format(" {} desync{} ", status.desyncs, status.desyncs == 1 ? "" : "s");
  const int proof_column = columns - text_columns(proof) - text_columns(desyncs);

  int column = canvas.write(0, 0, " PHALANX ", {16, 221, true});
  column = canvas.write(0, column + 1, status.match, {231, banner_paper, true}, columns / 3);
  std::string facts = status.mode == client::Mode::mirror ? " · mirror" : " · lockstep";
  if (status.joined)
    facts += fmt::format(" · tick {}/{}", status.tick.count, clock_cell(session.state(), "last_tick"));
  if (session.catalog().fog) facts += " · " + view_text(session);
  canvas.write(0, column, facts, text, proof_column);
  column = canvas.write(0, proof_column, proof, {good.ink, banner_paper, true});
  canvas.write(0, column, desyncs, status.desyncs > 0 ? Style{231, 124, true} : text);
}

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

void draw_border(Canvas& canvas, Box box, const Extent& extent, const client::Session& session) {
  const int last_row = box.row + box.rows - 1;
  for (int row = box.row; row <= last_row; ++row) {
    const bool is_top = row == box.row;
    if (is_top || row == last_row) {
      canvas.repeat(row, box.column, box.columns, "─", faint);
      canvas.write(row, box.column, is_top ? "╭" : "╰", faint);
      canvas.write(row, box.right() - 1, is_top ? "╮" : "╯", faint);
    } else {
      canvas.write(row, box.column, "│", faint);
      canvas.write(row, box.right() - 1, "│", faint);
    }
  }
  if (extent.left <= extent.right) {
    const std::string scale =
        fmt::format(" x {} to {}, y {} to {} ", extent.left, extent.right, extent.bottom + 0, extent.top + 0);
    canvas.write(last_row, box.right() - 2 - text_columns(scale), scale, faint);
  }
  if (!session.catalog().turns || !session.status().joined) return;
  const sim::Cell active = clock_cell(session.state(), "active_team");
  const sim::UnitId unit = client::active_unit(session.state());
  const std::string ours = unit == sim::UnitId::none
                               ? "your turn"
                               : "your turn: " + unit_name(session.state(), session.catalog(), unit);
  canvas.write(box.row, box.column + 2, fmt::format(" {} ", session.is_my_turn() ? ours : turn_text(session)),
               {16, team_style(active).ink, true});
}

/// Writes on the field's top edge why ticks do not come, or else how far away the server is.
void draw_link(Canvas& canvas, Box box, const client::Status& status) {
  const auto write = [&](std::string_view words, Style style) {
    const std::string text = fmt::format(" {} ", words);
    canvas.write(box.row, box.right() - 2 - text_columns(text), text, style);
  };
  if (status.link == client::Link::reconnecting) {
    write("reconnecting", {231, 124, true});
  } else if (status.phase != client::Phase::running) {
    write(describe(status.phase), {16, 221, true});
  } else if (status.round_trip) {
    write("round trip " + round_trip_text(*status.round_trip), faint);
  }
}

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

int draw_bar(Canvas& canvas, int row, int column, int width, double value, double most) {
  const double fraction = most > 0 ? std::clamp(value / most, 0.0, 1.0) : 0;
  Style style = good;
  if (fraction < 0.6) style.ink = fraction < 0.3 ? bad.ink : 221;
  canvas.repeat(row, column, width, "─", {238});
  canvas.repeat(row, column, static_cast<int>(std::ceil(fraction * width)), "━", style);
  return column + width;
}

void draw_unit(Canvas& canvas, int row, Box box, const UnitView& figure, const client::Session& session,
               bool shows_owner) {
  const sim::UnitId id{figure.id};
  const bool is_wide = box.columns >= 56;
  const int name_end = box.column + (is_wide ? 17 : 11);
  int column = canvas.write(row, box.column, fmt::format("{:>3} ", figure.id), {team_style(figure.team).ink});
  if (id == client::active_unit(session.state())) canvas.write(row, column - 1, "▸", {221, 0, true});
  canvas.write(row, column, figure.type, {}, name_end);
  column = draw_bar(canvas, row, name_end + 1, is_wide ? 10 : 5, figure.hp, figure.max_hp);
  column = canvas.write(row, column, fmt::format(" {:>3.0f}", std::ceil(figure.hp)), {}, box.right());
  if (figure.shield > 0) {
    column = canvas.write(row, column, fmt::format("+{:.0f}", std::ceil(figure.shield)), {117}, box.right());
  }
  if (session.catalog().turns)
    column = canvas.write(row, column, fmt::format(" {:g}ap", figure.ap), {221}, box.right());
  if (const sim::SeatId owner = client::owner_of(session.state(), id);
      shows_owner && owner != sim::SeatId::none) {
    column = canvas.write(row, column, fmt::format(" s{}", number(owner)),
                          owner == session.status().seat ? good : faint, box.right());
  }
  if (const std::size_t orders = client::orders_of(session.state(), id).size(); orders > 0)
    column = canvas.write(row, column, fmt::format(" »{}", orders), {221}, box.right());
  for (const std::string& note : life_notes(session, figure))
    column = canvas.write(row, column, " [" + note + "]", faint, box.right());
  for (const HeldEffect& effect : figure.effects) {
    std::string text = fmt::format(" {} @{}", effect.name, effect.uid);
    if (effect.stacks > 1) text += fmt::format("×{}", effect.stacks);
    // Half an id would be a wrong id.
    if (column + text_columns(text) > box.right()) {
      canvas.write(row, column, "…", faint, box.right());
      break;
    }
    column = canvas.write(row, column, text, effect.is_debuff ? debuff : good);
  }
}

/// "s1 you · s2 Ana, away"
std::string seats_text(sim::Cell team, std::span<const client::Seat> seats, const client::Session& session) {
  std::string text;
  for (const client::Seat& seat : seats) {
    if (number(seat.team) != team) continue;
    text += fmt::format("{}s{} {}", text.empty() ? "" : " · ", number(seat.id), seat_tag(session, seat));
  }
  return text;
}

void draw_team(Canvas& canvas, Box box, sim::Cell team, std::vector<const UnitView*> members,
               const client::Session& session) {
  double hp = 0;
  for (const UnitView* member : members) hp += member->is_prop ? 0 : member->hp;
  const auto standing = std::ranges::count(members, false, &UnitView::is_prop);
  const bool is_ours = team == number(session.status().team);
  const int column =
      canvas.write(box.row, box.column, fmt::format("team {}{}", team, is_ours ? " (you)" : ""),
                   team_style(team), box.right());
  const sim::Team viewer = session.status().view;
  const char* const counted = viewer != sim::Team::none && team != number(viewer) ? "in sight" : "standing";
  canvas.write(box.row, column, fmt::format("  {} {}, {:.0f} hp", standing, counted, hp), faint, box.right());

  int row = box.row;
  const std::vector<client::Seat> seats = session.seats();
  if (are_worth_naming(seats) && box.rows > 1)
    canvas.write(++row, box.column, seats_text(team, seats, session), faint, box.right());
  const auto owner = [&](const UnitView* member) {
    return client::owner_of(session.state(), sim::UnitId{member->id});
  };
  const bool has_several_owners =
      std::ranges::adjacent_find(members, std::ranges::not_equal_to(), owner) != members.end();

  const auto room = static_cast<std::size_t>(std::max(0, box.row + box.rows - 1 - row));
  if (members.size() > room) {
    std::ranges::stable_partition(members, &UnitView::has_debuff);
    // A player's own units come before a wave that is nobody's.
    if (has_several_owners) {
      std::ranges::stable_partition(
          members, [&](const UnitView* member) { return owner(member) != sim::SeatId::none; });
      std::ranges::stable_partition(
          members, [&](const UnitView* member) { return is_ours && owner(member) == session.status().seat; });
    }
    members.resize(room);
    std::ranges::sort(members, {}, &UnitView::id);
  }
  for (const UnitView* member : members) draw_unit(canvas, ++row, box, *member, session, has_several_owners);
}

void draw_teams(Canvas& canvas, Box box, const Teams& teams, const client::Session& session) {
  const int shown = std::clamp(static_cast<int>(teams.size()), 1, std::max(1, box.columns / 26));
  const int width = box.columns / shown;
  int drawn = 0;
  for (const auto& [team, members] : teams) {
    if (drawn == shown) break;
    draw_team(canvas, {box.row, box.column + drawn++ * width, box.rows, width - 1}, team, members, session);
  }
}

void draw_roster(Canvas& canvas, Box box, const client::Deploying& deploying,
                 const std::vector<UnitView>& figures, const sim::Catalog& catalog) {
  std::string heading = figures.empty() ? "the teams are deploying" : zone_text(deploying);
  heading +=
      fmt::format(" · {} s left", std::chrono::ceil<std::chrono::seconds>(deploying.time_left).count());
  for (const sim::Team team : deploying.ready_teams) heading += fmt::format(" · team {} ready", number(team));
  canvas.write(box.row, box.column, heading, {221});
  constexpr int width = 26;
  const int rows = std::max(1, box.rows - 1);
  for (int i = 0;
       i < std::min<std::ptrdiff_t>(std::ssize(figures), std::ptrdiff_t{rows} * (box.columns / width)); ++i) {
    const UnitView& figure = figures[i];
    const int column = box.column + i / rows * width;
    canvas.write(box.row + 1 + i % rows, column,
                 fmt::format("{:>3} {} at {}", figure.id, figure.type, place_text(figure.at(), catalog)),
                 i < std::ssize(deploying.units) ? Style{team_style(figure.team).ink} : faint,
                 column + width - 1);
  }
}

/// Breaks lines at spaces, so that a narrow window loses no part of a desync's report.
std::vector<LogLine> wrapped(const std::deque<LogLine>& news, std::size_t columns) {
  std::vector<LogLine> lines;
  for (const LogLine& item : news) {
    std::string_view rest = item.text;
    while (rest.size() > columns) {
      const std::size_t space = rest.rfind(' ', columns);
      if (space == std::string_view::npos) break;
      lines.push_back({item.tone, std::string(rest.substr(0, space))});
      rest.remove_prefix(space + 1);
    }
    lines.push_back({item.tone, std::string(rest)});
  }
  return lines;
}

void draw_news(Canvas& canvas, Box box, const std::deque<LogLine>& news) {
  constexpr std::array styles{Style{}, good, bad};
  canvas.repeat(box.row, 0, box.columns, "─", {238});
  const std::vector<LogLine> lines = wrapped(news, box.columns - 1);
  int row = box.row;
  for (const LogLine& line : std::span(lines).last(std::min<std::size_t>(lines.size(), box.rows - 1))) {
    canvas.write(++row, 1, line.text, styles.at(sim::index(line.tone)));
  }
}

/// Gives the rows for the teams and for the news. Both yield some to a map that needs them.
std::pair<int, int> panel_rows(Size size, const sim::TerrainMap* map) {
  int news_rows = std::clamp(size.rows / 5 + 1, 2, 8);
  int team_rows = std::min((size.rows - news_rows) * 2 / 5 + 1, 13);
  if (map == nullptr) return {team_rows, news_rows};
  // The banner, the border and the ruler take four rows.
  const auto lacking = [&] { return std::max(0, map->height + 4 + team_rows + news_rows - size.rows); };
  team_rows = std::max(team_rows - lacking(), std::min(team_rows, 5));
  news_rows = std::max(news_rows - lacking(), std::min(news_rows, 3));
  return {team_rows, news_rows};
}

}  // namespace

void Picture::add(LogLine news) {
  news_.push_back(std::move(news));
  if (news_.size() > most_news) news_.pop_front();
}

std::vector<std::string> Picture::draw(const client::Session& session, Size size) {
  const client::Deploying* const deploying = session.deployment();
  const std::vector<UnitView> figures =
      deploying != nullptr ? read_figures(*deploying, session.status().team, session.catalog())
                           : read_figures(session.state(), session.catalog());
  const sim::TerrainMap* const map = session.catalog().map.get();
  if (map == nullptr) {
    if (deploying != nullptr) widen(extent_, *deploying);
    widen(extent_, figures);
    widen(extent_, read_corpses(session.state(), session.catalog()));
    widen(extent_, read_last_seen(session.state(), session.catalog()));
  }
  Teams teams;
  for (const sim::Cell team : session.state().column("teams", "id")) teams.try_emplace(team);
  for (const UnitView& figure : figures) teams[figure.team].push_back(&figure);

  const auto [team_rows, news_rows] = panel_rows(size, map);
  const Box field{1, 0, std::max(3, size.rows - 1 - team_rows - news_rows), size.columns};
  const int teams_row = field.row + field.rows;

  Canvas canvas(size);
  draw_banner(canvas, session, size.columns);
  draw_border(canvas, field, extent_, session);
  const Box inside{field.row + 1, 2, field.rows - 2, field.columns - 4};
  if (map != nullptr) {
    draw_map(canvas, inside, session, figures);
  } else {
    draw_open_field(canvas, inside, extent_, session, figures);
  }
  draw_link(canvas, field, session.status());
  const Box panel{teams_row, 1, team_rows, size.columns - 1};
  if (deploying != nullptr) {
    draw_roster(canvas, panel, *deploying, figures, session.catalog());
  } else {
    draw_teams(canvas, panel, teams, session);
  }
  draw_news(canvas, {teams_row + team_rows, 0, news_rows, size.columns}, news_);
  return canvas.lines();
}

}  // namespace phalanx::sample
