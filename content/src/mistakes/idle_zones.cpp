// Finds the zones of a scenario that no unit can ever stand in.
#include <set>

#include "mistakes/mistakes.hpp"

namespace phalanx::content::mistakes {

void find_idle_zones(const CheckedContent& content, Findings& findings) {
  if (content.scenario == nullptr) return;
  const sim::Setup& setup = content.scenario->setup;
  std::set<sim::Team> teams{sim::Team::none};
  for (const sim::Spawn& spawn : setup.spawns) teams.insert(spawn.team);
  const std::span<const Node> zones = content.definitions("zone");
  for (std::size_t i = 0; i < zones.size(); ++i) {
    // A zone in shared rules may be there for other scenarios.
    if (zones[i].origin.file != content.documents->setup.origin.file) continue;
    const sim::ZoneDef& zone = content.rules->zones[i];
    if (zones[i].find("after") != nullptr && zone.starts >= setup.last_tick)
      findings.add(zones[i],
                   "this zone never comes, since 'ticks' ends the battle before its 'after' is over");
    if (!teams.contains(zone.team)) findings.add(zones[i], "this zone is for a 'team' that no spawn has");
  }
}

}  // namespace phalanx::content::mistakes
