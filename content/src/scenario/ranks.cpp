#include "scenario/ranks.hpp"

#include <algorithm>
#include <cstdlib>

namespace phalanx::content {
namespace {

/// The spots of a zone, by rank from the front and by file from the middle.
class Lattice {
 public:
  Lattice(const DeploymentSite& site, sim::Point enemy, std::int32_t facing, sim::Fixed gap)
      : site_(&site), facing_(facing), step_{gap, gap} {
    const DeploymentZone& zone = site.zone();
    const std::int64_t width = zone.high.x.wide() - zone.low.x.raw;
    const std::int64_t height = zone.high.y.wide() - zone.low.y.raw;
    // The middle is measured from the team's own rear, so that a mirrored side rounds the mirrored way.
    const sim::Point middle{
        sim::Fixed::thousandths(facing > 0 ? zone.low.x.raw + width / 2 : zone.high.x.raw - width / 2),
        sim::Fixed::thousandths(zone.low.y.raw + height / 2)};
    const std::int64_t dx = enemy.x.wide() - middle.x.raw;
    const std::int64_t dy = enemy.y.wide() - middle.y.raw;
    along_x_ = std::abs(dx) >= std::abs(dy);
    const std::int64_t ahead = along_x_ ? dx : dy;
    forward_ = ahead > 0 || (ahead == 0 && facing > 0) ? 1 : -1;
    const sim::Point front = forward_ > 0 ? zone.high : zone.low;
    first_ = site.snapped(along_x_ ? sim::Point{front.x, middle.y} : sim::Point{middle.x, front.y});
    if (const sim::Grid* grid = site.cells()) step_ = {grid->cell_size, grid->row_height()};
    const std::int64_t columns = width / step_.x.raw + 3;
    const std::int64_t rows = height / step_.y.raw + 3;
    ranks_ = along_x_ ? columns : rows;
    files_ = along_x_ ? rows : columns;
  }

  /// These overstate the zone a little, since rows of hexes are staggered.
  [[nodiscard]] std::int64_t ranks() const { return ranks_; }
  [[nodiscard]] std::int64_t files() const { return files_; }

  [[nodiscard]] sim::Point spot(std::int64_t rank, std::int64_t file) const {
    const std::int64_t ahead = (1 - rank) * forward_;
    const std::int64_t aside = file % 2 == 0 ? -file / 2 : (file + 1) / 2;
    return site_->snapped(
        {sim::Fixed::thousandths(first_.x.raw + step_.x.raw * (along_x_ ? ahead : aside * facing_)),
         sim::Fixed::thousandths(first_.y.raw + step_.y.raw * (along_x_ ? aside : ahead))});
  }

 private:
  const DeploymentSite* site_;
  std::int32_t facing_;
  sim::Point step_;
  sim::Point first_;
  bool along_x_ = true;
  std::int32_t forward_ = 1;
  std::int64_t ranks_ = 0;
  std::int64_t files_ = 0;
};

/// Fills ranks of at most `widest` units, and begins a new one at the unit `new_rank_at`.
std::vector<sim::Point> fill_ranks(std::span<const StartingUnit> units, DeploymentSite& site,
                                   const Lattice& lattice, std::size_t widest, std::size_t new_rank_at) {
  // A zone may be a million wide, and nearly all of it unfit.
  std::int64_t tries_left = 65'536 + 16 * std::ssize(units);
  std::vector<sim::Point> places;
  for (std::int64_t rank = 0; rank < lattice.ranks(); ++rank) {
    const std::size_t last = places.size() < new_rank_at ? new_rank_at : units.size();
    const std::size_t full = std::min(places.size() + widest, last);
    // The first rank lies before the zone, where only a cell's centre can fall back into it.
    if (rank == 0 && site.cells() == nullptr) continue;
    for (std::int64_t file = 0; file < lattice.files() && places.size() < full; ++file) {
      if (--tries_left < 0) return {};
      const sim::Point at = lattice.spot(rank, file);
      if (site.suits(units[places.size()], at)) places.push_back(at);
    }
    if (places.size() == units.size()) return places;
  }
  return {};
}

}  // namespace

std::vector<sim::Point> form_ranks(const LineUp& army, DeploymentSite& site, sim::Point enemy,
                                   std::int32_t facing) {
  constexpr sim::Fixed bodiless_radius{250};
  sim::Fixed radius;
  for (const StartingUnit& unit : army.units) radius = std::max(radius, unit.radius);
  if (radius == sim::Fixed{}) radius = bodiless_radius;
  // A large army stands about four times as wide as it is deep.
  std::size_t widest = 5;
  while (widest * widest < 4 * army.units.size()) ++widest;
  std::vector<sim::Point> roomy =
      fill_ranks(army.units, site, Lattice(site, enemy, facing, radius * 3), widest, army.in_front);
  if (!roomy.empty()) return roomy;
  return fill_ranks(army.units, site, Lattice(site, enemy, facing, radius * 2), army.units.size(), 0);
}

}  // namespace phalanx::content
