#include "event_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "phalanx/sample/describe.hpp"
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

/// It is empty unless a unit comes, goes, or changes its form or its side.
std::string life_news(const sim::Event& event, const sim::State& state, const sim::Catalog& catalog) {
  const auto name = [&](sim::UnitId unit) { return unit_name(state, catalog, unit); };
  const bool has_other_source = event.source != sim::UnitId::none && event.source != event.target;
  switch (event.kind) {
    case sim::EventKind::death:
      if (sim::Demise{event.subject} == sim::Demise::dismissed) return name(event.target) + " is dismissed";
      return name(event.target) + " falls" +
             (event.source == sim::UnitId::none ? "" : " to " + name(event.source));
    case sim::EventKind::rise:
      return name(event.target) + " rises" + (has_other_source ? ", raised by " + name(event.source) : "");
    case sim::EventKind::transform:
      return fmt::format("{} takes the form of {}", name(event.target),
                         catalog.unit_types.name(event.subject));
    case sim::EventKind::convert:
      return fmt::format("{} now fights for team {}", name(event.target), event.subject);
    default: return {};
  }
}

/// It is empty for an event that is not worth a line.
std::string news_of(const client::Session& session, const sim::Event& event) {
  const auto name = [&](sim::UnitId unit) { return unit_name(session.state(), session.catalog(), unit); };
  if (event.kind == sim::EventKind::terrain) return terrain_news(event, session.state(), session.catalog());
  const sim::Catalog& catalog = session.catalog();
  if (std::string news = life_news(event, session.state(), catalog); !news.empty() || !catalog.turns)
    return news;
  const auto ability = [&] { return catalog.abilities.name(event.subject); };
  switch (event.kind) {
    case sim::EventKind::arrive: return name(event.target) + " arrives";
    case sim::EventKind::damage:
      return fmt::format("{} takes {}", name(event.target), to_string(event.amount));
    case sim::EventKind::heal:
      return fmt::format("{} regains {}", name(event.target), to_string(event.amount));
    case sim::EventKind::miss: return name(event.target) + " evades " + name(event.source);
    case sim::EventKind::summon: return name(event.source) + " summons " + name(event.target);
    case sim::EventKind::zone:
      return fmt::format("{} leaves a zone of {} at {}", name(event.source),
                         catalog.effects.name(number(event.effect)),
                         place_text({event.raw, event.reacted}, catalog));
    case sim::EventKind::channel: return fmt::format("{} channels {}", name(event.source), ability());
    case sim::EventKind::interrupt:
      return fmt::format("{} is interrupted in {}", name(event.target), ability());
    case sim::EventKind::cooldown:
      return fmt::format("the wait of {} for {} is now {}", name(event.target), ability(),
                         to_string(event.amount));
    case sim::EventKind::copy:
      return fmt::format("{} gets the {} of {}", name(event.target),
                         catalog.effects.name(number(event.effect)), name(event.source));
    case sim::EventKind::move:
      return sim::Way{event.subject} == sim::Way::onto ? name(event.target) + " teleports" : "";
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
