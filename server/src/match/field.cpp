#include "match/field.hpp"

#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::server {

TickContent Field::step(const TickInput& input, Journal& journal) {
  const sim::TickReport& report = battle_.step(input.commands);
  const std::uint64_t hash = battle_.hash();
  const std::string_view delta = deltas_.advance(battle_);
  tick_ = battle_.tick();
  hash_ = hash;
  snapshots_ = {};
  journal.record(battle_, input.commands, report, {input.origins, delta, hash});
  return {tick_, hash_, &input, &report, delta};
}

std::size_t Field::starting_units() const {
  std::size_t units = 0;
  for (const sim::Cell count : state().column("teams", "starting_units")) units += count;
  return units;
}

const Bytes& Field::packed_snapshot(bool zstd, std::size_t max_frame_bytes) {
  Bytes& bytes = snapshots_.at(zstd ? 1 : 0);
  if (!bytes) bytes = pack(snapshot_message(tick_, hash_, state()), zstd, max_frame_bytes);
  return bytes;
}

std::vector<UnitResult> Field::unit_results(std::span<const std::string> references) const {
  const sim::Catalog& catalog = rules().catalog;
  const auto types = state().column("roster", "type");
  const auto teams = state().column("roster", "team");
  const auto dealt = state().column("roster", "dealt");
  const auto dealt_millions = state().column("roster", "dealt_millions");
  std::vector<UnitResult> units;
  units.reserve(types.size());
  for (std::size_t row = 0; row < types.size(); ++row) {
    units.push_back({.id = static_cast<sim::UnitId>(row + 1),
                     .reference = row < references.size() ? references[row] : std::string(),
                     .type = std::string(catalog.unit_types.name(types[row])),
                     .team = sim::Team{teams[row]}});
    units.back().set_total_dealt(sim::RosterTable::total_dealt(dealt[row], dealt_millions[row]));
  }

  const auto living = state().column("units", "id");
  const auto hp = state().column("units", sim::value_column(catalog, sim::AttributeId::hp));
  const auto x = state().column("units", "x");
  const auto y = state().column("units", "y");
  for (std::size_t row = 0; row < living.size(); ++row) {
    UnitResult& unit = units.at(living[row] - 1);
    unit.alive = true;
    unit.hp = {hp[row]};
    unit.at = {{x[row]}, {y[row]}};
  }
  return units;
}

}  // namespace phalanx::server
