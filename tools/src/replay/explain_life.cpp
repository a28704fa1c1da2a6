#include "replay/explain_life.hpp"

#include <fmt/format.h>

#include "console.hpp"
#include "credits.hpp"
#include "phalanx/client/abilities.hpp"
#include "trace_lives.hpp"
#include "unit_columns.hpp"

namespace phalanx::tools {
namespace {

/// What a unit is on one tick besides itself. A dead one is none of these.
struct Guise {
  std::optional<std::string> form;
  std::optional<sim::Cell> side;
  bool is_prop = false;
};

Guise guise_of(const RecordingFile& recording, sim::UnitId unit) {
  const sim::State& state = recording->state();
  const Narrator narrator(recording.catalog(), state);
  const std::optional<std::size_t> row = NamedColumn(state, "units", "id").find(number(unit));
  if (!row) return {};
  Guise guise{.is_prop = has_flag(NamedColumn(state, "units", "flags")[*row], sim::UnitFlag::prop)};
  const std::string form =
      name_at(recording.catalog().unit_types.names(), NamedColumn(state, "units", "type")[*row]);
  if (form != narrator.type_of(unit)) guise.form = form;
  if (const sim::Cell side = sides_in(state)[*row]; side != narrator.team_of(unit)) guise.side = side;
  return guise;
}

client::Due rising_of(const sim::State& state, sim::UnitId unit) {
  for (const client::Corpse& corpse : client::corpses_in(state)) {
    if (corpse.unit == unit) return corpse.rises;
  }
  return {};
}

Json unit_or_null(sim::UnitId id) { return id == sim::UnitId::none ? Json() : Json(number(id)); }

}  // namespace

void LifeStory::hear(const sim::Event& event, sim::Tick tick, const Narrator& narrator) {
  if (event.kind == sim::EventKind::summon) {
    summoner_ = event.source;
    summoners_name_ = narrator.unit(summoner_);
  }
  if (event.kind == sim::EventKind::death)
    death_ = {tick, event.source, sim::Demise{event.subject}, narrator.unit(event.source)};
  if (event.kind != sim::EventKind::rise) return;
  death_.reset();
  ++rises_;
  last_rose_ = tick;
}

std::string LifeStory::fate(const RecordingFile& recording, const Narrator& narrator) const {
  if (death_) {
    std::string text = death_->killer == sim::UnitId::none ? "died" : "was killed by " + death_->killers_name;
    if (death_->demise == sim::Demise::dismissed) text = "was dismissed";
    text += " on " + narrator.moment(death_->tick) + ".";
    const client::Due rises = rising_of(recording->state(), unit_);
    return rises.is_never() ? text : text + " It is to rise " + narrator.due(rises) + ".";
  }
  if (const auto seen = client::sighting_of(recording->state(), unit_);
      seen && seen->status != sim::Sighting::in_sight) {
    return fmt::format("was {} at ({}, {}) on {}.",
                       seen->status == sim::Sighting::dead ? "found dead" : "last seen",
                       to_string(seen->at.x), to_string(seen->at.y), narrator.moment(seen->left_tick));
  }
  const Guise guise = guise_of(recording, unit_);
  std::string text = "is alive on " + narrator.moment(recording->tick());
  if (guise.is_prop) text += ", as a prop";
  if (guise.form) text += ", in the form of " + *guise.form;
  if (guise.side) text += fmt::format(", fighting for team {}", *guise.side);
  const client::Due ends = client::life_of(recording->state(), unit_).value_or(client::Life{}).ends;
  return ends.is_never() ? text + "." : text + ". Its time is up " + narrator.due(ends) + ".";
}

std::string LifeStory::summary(const RecordingFile& recording, sim::Tick born) const {
  const Narrator narrator(recording.catalog(), recording->state());
  std::string text = fmt::format("{} of team {} ", narrator.unit(unit_), narrator.team_of(unit_));
  // A team need not have seen an enemy arrive.
  const bool is_birth_known =
      summoner_ != sim::UnitId::none || !client::has_secrets(recording->state(), unit_);
  if (born.count > 0 && is_birth_known) {
    text += (summoner_ == sim::UnitId::none ? "arrived" : "was summoned by " + summoners_name_) + " on " +
            narrator.moment(born) + ", and ";
  }
  text += fate(recording, narrator);
  if (rises_ == 0) return text;
  return text + fmt::format(" It has risen from the dead {}, last on {}.", count_of(rises_, "time"),
                            narrator.moment(last_rose_));
}

Json LifeStory::facts(const RecordingFile& recording) const {
  const Guise guise = guise_of(recording, unit_);
  return {{"summoner", unit_or_null(summoner_)},
          {"died_tick", death_ ? Json(death_->tick.count) : Json()},
          {"killer", death_ ? unit_or_null(death_->killer) : Json()},
          {"dismissed", death_ && death_->demise == sim::Demise::dismissed},
          {"times_risen", rises_},
          {"rises", due_json(rising_of(recording->state(), unit_))},
          {"prop", guise.is_prop},
          {"form", guise.form ? Json(*guise.form) : Json()},
          {"converted_to", guise.side ? Json(*guise.side) : Json()}};
}

ReportTable charges_table(const RecordingFile& recording, sim::UnitId unit) {
  const Narrator narrator(recording.catalog(), recording->state());
  ReportTable table{"Charges on " + narrator.moment(recording->tick()), {{"ability"}, {"charges"}}};
  const Json charges = charges_json(recording.catalog(), recording->state(), unit);
  for (const auto& [ability, left] : charges.items()) table.rows.push_back({ability, left});
  return table;
}

void SummonList::follow(const RecordingFile& recording, const Narrator& narrator) {
  for (const sim::Event& event : recording->events()) {
    if (event.kind == sim::EventKind::summon && event.source == summoner_)
      summons_[event.target].name = narrator.unit(event.target);
  }
  for_each_credit(recording->events(), [&](const sim::Event& event, sim::UnitId source, sim::Fixed amount) {
    const auto found = summons_.find(source);
    if (found != summons_.end() && event.kind == sim::EventKind::damage) found->second.dealt += amount.raw;
  });
}

ReportTable SummonList::table(const RecordingFile& recording) const {
  ReportTable table{"Its summons", {{"unit"}, {"dealt"}}};
  for (const auto& [id, summon] : summons_)
    table.rows.push_back(
        {summon.name, recording->team() == sim::Team::none ? amount_json(summon.dealt) : Json()});
  return table;
}

}  // namespace phalanx::tools
