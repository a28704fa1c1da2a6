#include "phalanx/sample/picture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "canvas.hpp"
#include "field.hpp"
#include "fog_words.hpp"
#include "panels.hpp"
#include "phalanx/client/abilities.hpp"
#include "phalanx/sample/describe.hpp"
#include "scene.hpp"
#include "seat_words.hpp"
#include "styles.hpp"

namespace phalanx::sample {
namespace {

constexpr std::uint8_t banner_paper = 236;
constexpr std::size_t most_news = 32;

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
    draw_teams(canvas, panel, figures, session);
  }
  draw_news(canvas, {teams_row + team_rows, 0, news_rows, size.columns}, news_);
  return canvas.lines();
}

}  // namespace phalanx::sample
