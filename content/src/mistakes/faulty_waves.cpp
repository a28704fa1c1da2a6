// Finds the later spawns that never come, and those that leave a battle with no way to be won.
#include <algorithm>
#include <functional>

#include "mistakes/mistakes.hpp"

namespace phalanx::content::mistakes {

void find_faulty_waves(const CheckedContent& content, Findings& findings) {
  if (content.scenario == nullptr) return;
  const sim::Setup& setup = content.scenario->setup;
  const sim::Settings& settings = content.rules->settings;
  const bool has_rivals =
      std::ranges::adjacent_find(setup.spawns, std::not_equal_to(), &sim::Spawn::team) != setup.spawns.end();
  const bool is_won_by_last_team = has_rivals && !settings.victory && settings.tiebreaks.empty();
  const std::span<const Node> written = content.spawns();
  for (std::size_t i = 0; i < written.size(); ++i) {
    const sim::Spawn& spawn = setup.spawns.at(i);
    // A spawn in an included file may be there for longer battles.
    const bool is_own = written[i].origin.file == content.documents->setup.origin.file;
    if (is_own && spawn.after.is_counted() && spawn.after.count > setup.last_tick.count)
      findings.add(written[i],
                   "this spawn never comes, since 'ticks' ends the battle before its 'after' is over");
    if (spawn.count == 0 || !spawn.every.is_counted() || spawn.times != 0 ||
        (*content.rules)[spawn.type].is_prop)
      continue;
    findings.judge(is_won_by_last_team, written[i],
                   "this spawn comes for ever, so team " + std::to_string(number(spawn.team)) +
                       " can never lose; give it 'times', or give [rules] a 'victory' or a 'tiebreak'");
  }
}

}  // namespace phalanx::content::mistakes
