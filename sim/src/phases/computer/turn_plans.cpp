#include "phases/computer/turn_plans.hpp"

namespace phalanx::sim {
namespace {

Deeds best_attacks(std::span<const Option* const> open, Fixed ap, Row spared) {
  Deeds best;
  for (const Option* option : open) {
    if (!option->is_attack() || option->ap > ap || option->target == spared) continue;
    const std::int64_t affordable = option->ap > Fixed{}
                                        ? std::min<std::int64_t>(ap.raw / option->ap.raw, Scene::most_attacks)
                                        : Scene::most_attacks;
    const std::int64_t count = option->kills_in > 0 ? std::min(affordable, option->kills_in) : affordable;
    // Of two kills the quicker is better, since it leaves points for something else.
    const Score gain =
        option->gains[static_cast<std::size_t>(count - 1)] + (affordable - count) * option->gain() / 8;
    if (gain > best.gain) best = {gain, nullptr, option, count};
  }
  return best;
}

}  // namespace

Row Deeds::fallen() const {
  if (attack != nullptr && attack->kills_in == attacks) return attack->target;
  return opening != nullptr && opening->kills_in > 0 ? opening->target : no_row;
}

List<const Option*> open_from(const Scene& scene, std::span<const Option> options, Point at) {
  List<const Option*> open(scene.combat().pool);
  for (const Option& option : options) {
    if (is_open_from(scene, option, at)) open.push_back(&option);
  }
  return open;
}

Deeds best_deeds(std::span<const Option* const> open, Fixed ap) {
  Deeds best = best_attacks(open, ap, no_row);
  for (const Option* opening : open) {
    if (opening->is_attack() || opening->ap > ap) continue;
    Deeds deeds = best_attacks(open, ap - opening->ap, opening->kills_in > 0 ? opening->target : no_row);
    // Nothing is gained by hindering an enemy that is about to fall.
    if (deeds.fallen() == opening->target) continue;
    deeds.gain += opening->gain();
    deeds.opening = opening;
    if (deeds.gain > best.gain) best = deeds;
  }
  return best;
}

}  // namespace phalanx::sim
