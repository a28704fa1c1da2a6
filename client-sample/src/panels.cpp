#include "panels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include "life_words.hpp"
#include "phalanx/client/abilities.hpp"
#include "phalanx/sample/describe.hpp"
#include "seat_words.hpp"
#include "styles.hpp"

namespace phalanx::sample {
namespace {

constexpr Style debuff{177};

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

}  // namespace

void draw_teams(Canvas& canvas, Box box, const std::vector<UnitView>& figures,
                const client::Session& session) {
  std::map<sim::Cell, std::vector<const UnitView*>> teams;
  for (const sim::Cell team : session.state().column("teams", "id")) teams.try_emplace(team);
  for (const UnitView& figure : figures) teams[figure.team].push_back(&figure);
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

void draw_news(Canvas& canvas, Box box, const std::deque<LogLine>& news) {
  constexpr std::array styles{Style{}, good, bad};
  canvas.repeat(box.row, 0, box.columns, "─", {238});
  const std::vector<LogLine> lines = wrapped(news, box.columns - 1);
  int row = box.row;
  for (const LogLine& line : std::span(lines).last(std::min<std::size_t>(lines.size(), box.rows - 1))) {
    canvas.write(++row, 1, line.text, styles.at(sim::index(line.tone)));
  }
}

}  // namespace phalanx::sample
