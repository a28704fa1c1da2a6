#include "event_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scene.hpp"
#include "seat_words.hpp"

namespace phalanx::sample {
namespace {

std::string terrain_news(const sim::Event& event, const sim::State& state, const sim::Catalog& catalog) {
  const bool is_one = event.amount == sim::Fixed::whole(1);
  const std::string cells = to_string(event.amount) + (is_one ? " cell" : " cells");
  const std::string_view terrain = catalog.terrains.name(event.subject);
  if (event.source == sim::UnitId::none)
    return fmt::format("{} {} into {}", cells, is_one ? "turns" : "turn", terrain);
  return fmt::format("{} turns {} into {}", unit_name(state, catalog, event.source), cells, terrain);
}

/// It is empty for an event that is not worth a line.
std::string news_of(const client::Session& session, const sim::Event& event) {
  const auto name = [&](sim::UnitId unit) { return unit_name(session.state(), session.catalog(), unit); };
  if (event.kind == sim::EventKind::terrain) return terrain_news(event, session.state(), session.catalog());
  if (event.kind == sim::EventKind::death)
    return name(event.target) + " falls" +
           (event.source == sim::UnitId::none ? "" : " to " + name(event.source));
  if (!session.catalog().turns) return {};
  switch (event.kind) {
    case sim::EventKind::arrive: return name(event.target) + " arrives";
    case sim::EventKind::damage:
      return fmt::format("{} takes {}", name(event.target), to_string(event.amount));
    case sim::EventKind::heal:
      return fmt::format("{} regains {}", name(event.target), to_string(event.amount));
    case sim::EventKind::miss: return name(event.target) + " evades " + name(event.source);
    default: return {};
  }
}

}  // namespace

std::vector<std::string> event_news(const client::Session& session, std::span<const sim::Event> events) {
  std::vector<std::string> lines;
  if (session.catalog().turns) {
    for (const client::Decision& decision : client::decisions_in(events))
      lines.push_back(decision_text(session, decision));
  } else if (const auto count = std::ranges::count(events, sim::EventKind::arrive, &sim::Event::kind);
             count > 0) {
    lines.push_back(count == 1 ? "a unit arrives" : fmt::format("{} units arrive", count));
  }
  for (const sim::Event& event : events) {
    if (std::string line = news_of(session, event); !line.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace phalanx::sample
