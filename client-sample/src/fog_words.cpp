#include "fog_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "phalanx/client/sight.hpp"
#include "phalanx/sample/describe.hpp"
#include "scene.hpp"

namespace phalanx::sample {

std::string view_text(const client::Session& session) {
  const client::Status& status = session.status();
  if (status.view != sim::Team::none) return fmt::format("team {}'s view", number(status.view));
  if (status.delay_ticks <= 0) return "everything";
  return fmt::format("everything, {:g} s behind",
                     static_cast<double>(status.delay_ticks) / session.catalog().tick_rate);
}

std::map<sim::Cell, sim::Cell> sighting_statuses(const sim::State& state, std::size_t most) {
  std::map<sim::Cell, sim::Cell> statuses;
  if (state.column("sightings", "status").size() > most) return statuses;
  for (const client::Sighting& each : client::sightings_in(state))
    statuses[number(each.unit)] = number(each.status);
  return statuses;
}

std::vector<std::string> sighting_news(const client::Session& session,
                                       const std::map<sim::Cell, sim::Cell>& before,
                                       std::span<const sim::Event> events) {
  using enum sim::Sighting;
  std::vector<std::string> lines;
  for (const client::Sighting& each : client::sightings_in(session.state())) {
    const auto is_its_birth = [&](const sim::Event& event) {
      return event.target == each.unit &&
             (event.kind == sim::EventKind::summon || event.kind == sim::EventKind::arrive);
    };
    const auto known = before.find(number(each.unit));
    const bool is_new = known == before.end();
    if (is_new && (each.team == session.status().view || std::ranges::any_of(events, is_its_birth))) continue;
    const sim::Sighting was = is_new ? out_of_sight : sim::Sighting{known->second};
    if (was == each.status || (was != out_of_sight && each.status != out_of_sight)) continue;
    constexpr std::array verbs{"comes into sight", "leaves sight", "is found dead"};
    lines.push_back(fmt::format("{} {} at {}", unit_name(session.state(), session.catalog(), each.unit),
                                verbs.at(index(each.status)), place_text(each.at, session.catalog())));
  }
  return lines;
}

std::vector<std::string> last_seen_lines(const client::Session& session) {
  std::vector<std::string> lines;
  for (const client::Sighting& each : client::sightings_in(session.state())) {
    if (each.status != sim::Sighting::out_of_sight) continue;
    lines.push_back(fmt::format("{}: team {}, out of sight since tick {}, last seen at {}",
                                unit_name(session.state(), session.catalog(), each.unit), number(each.team),
                                each.left_tick.count, place_text(each.at, session.catalog())));
  }
  return lines;
}

}  // namespace phalanx::sample
