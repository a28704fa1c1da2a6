#include "match/muster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace phalanx::server {
namespace {

constexpr std::int64_t moves_per_unit = 16;

sim::Point place_of(const v1::PlacedUnit& placed) { return {{placed.x()}, {placed.y()}}; }

bool is_in_zone(sim::Point at, const content::DeploymentZone& zone) {
  return at.x >= zone.low.x && at.x <= zone.high.x && at.y >= zone.low.y && at.y <= zone.high.y;
}

/// One unit of a formation, at exactly this point.
sim::Node lone_spawn(sim::Node formation, sim::Point at) {
  std::erase_if(formation.children, [](const sim::Node& member) {
    return member.key == "count" || member.key == "columns" || member.key == "spacing" ||
           member.key == "jitter";
  });
  sim::Node point = sim::Node::make_list();
  point.children = {sim::Node::make_decimal(at.x.raw), sim::Node::make_decimal(at.y.raw)};
  formation.set("at", std::move(point));
  formation.key.clear();
  return formation;
}

/// A single table stands for a list of one.
std::vector<sim::Node> spawn_entries(const sim::Node& document) {
  const sim::Node* spawns = document.find("spawn");
  if (spawns == nullptr) return {};
  return spawns->kind == sim::Node::Kind::list ? spawns->children : std::vector{*spawns};
}

}  // namespace

Muster::Muster(const content::Deployment& deployment, const sim::Battle& draft, std::uint32_t max_placements)
    : time_limit_ticks_(deployment.ticks) {
  const sim::UnitTable& units = draft.tables().units;
  for (sim::Row row = 0; row < units.rows(); ++row) {
    units_.push_back({units.team[row], units.type[row], units.position(row)});
    Side& side = sides_.try_emplace(units.team[row], Side{.moves_left = max_placements}).first->second;
    side.moves_left += moves_per_unit;
  }
  for (const content::DeploymentZone& zone : deployment.zones) {
    const auto found = sides_.find(zone.team);
    if (found == sides_.end()) continue;
    found->second.zone = zone;
    found->second.is_ready = false;
  }
}

std::optional<std::string> Muster::objection(sim::Team team, const v1::PlacedUnit& placed) const {
  const std::int32_t id = placed.unit();
  if (id < 1 || std::cmp_greater(id, units_.size()) || units_[id - 1].team != team) {
    return fmt::format("unit {} is not yours", id);
  }
  const std::optional<content::DeploymentZone>& zone = sides_.at(team).zone;
  if (!zone) return "your team has no zone to deploy in";
  const sim::Point at = place_of(placed);
  if (is_in_zone(at, *zone)) return std::nullopt;
  return fmt::format("unit {} would be at {}, {}, outside your zone", id, to_string(at.x), to_string(at.y));
}

std::optional<std::string> Muster::objection(sim::Team team, const v1::Placement& placement) const {
  if (team == sim::Team::none) return "a spectator has no units";
  for (const v1::PlacedUnit& placed : placement.units()) {
    if (auto why = objection(team, placed)) return why;
  }
  // A client that has lost an answer sends its placement again.
  if (!moves_anything(placement)) return std::nullopt;
  const Side& side = sides_.at(team);
  if (side.is_ready) return "your team is ready, so its units stay where they are";
  if (placement.units_size() > side.moves_left) return "your team has moved its units too many times";
  return std::nullopt;
}

bool Muster::moves_anything(const v1::Placement& placement) const {
  return std::ranges::any_of(placement.units(), [&](const v1::PlacedUnit& placed) {
    return units_.at(placed.unit() - 1).at != place_of(placed);
  });
}

bool Muster::place(sim::Team team, const v1::Placement& placement) {
  Side& side = sides_.at(team);
  const bool moves = moves_anything(placement);
  const bool gets_ready = placement.ready() && !side.is_ready;
  if (moves) {
    for (const v1::PlacedUnit& placed : placement.units()) units_.at(placed.unit() - 1).at = place_of(placed);
    side.moves_left -= placement.units_size();
    has_moved_ = true;
  }
  if (gets_ready) side.is_ready = true;
  return moves || gets_ready;
}

bool Muster::is_ready(sim::Team team) const {
  const auto found = sides_.find(team);
  return found == sides_.end() || found->second.is_ready;
}

bool Muster::is_everyone_ready() const {
  return std::ranges::all_of(sides_, [](const auto& entry) { return entry.second.is_ready; });
}

v1::Deployment Muster::seen_by(sim::Team team) const {
  v1::Deployment seen;
  for (const auto& [each, side] : sides_) {
    if (side.is_ready) seen.add_ready_teams(number(each));
    if (each != team || !side.zone) continue;
    seen.set_min_x(side.zone->low.x.raw);
    seen.set_min_y(side.zone->low.y.raw);
    seen.set_max_x(side.zone->high.x.raw);
    seen.set_max_y(side.zone->high.y.raw);
  }
  for (std::size_t i = 0; i < units_.size(); ++i) {
    if (units_[i].team != team) continue;
    v1::PlacedUnit& placed = *seen.add_units();
    placed.set_unit(static_cast<std::int32_t>(i + 1));
    placed.set_x(units_[i].at.x.raw);
    placed.set_y(units_[i].at.y.raw);
    placed.set_type(number(units_[i].type));
  }
  return seen;
}

void Muster::write_into(content::Scenario& scenario) const {
  if (!has_moved_) return;
  const std::vector<sim::Node> entries = spawn_entries(scenario.setup_document);
  sim::ensure(entries.size() == scenario.setup.spawns.size(), "a set-up is read from its document");

  // Jitter turns with a team's facing, which a move may change. So even units that were not moved are
  // pinned to where their player saw them.
  sim::Node spawns = sim::Node::make_list();
  std::size_t first = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::size_t count = scenario.setup.spawns[i].count;
    for (std::size_t unit = first; unit < first + count; ++unit) {
      spawns.children.push_back(lone_spawn(entries[i], units_.at(unit).at));
    }
    first += count;
  }

  sim::Node document = scenario.setup_document;
  document.set("spawn", std::move(spawns));
  sim::Diagnostics diagnostics;
  sim::Setup setup = sim::read_setup(document, *scenario.rules, diagnostics);
  if (diagnostics.errors() > 0) throw std::runtime_error(diagnostics.error_text());
  scenario.setup.spawns = std::move(setup.spawns);
  scenario.setup_document = std::move(document);
}

}  // namespace phalanx::server
