#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "credits.hpp"
#include "own_orders.hpp"
#include "phalanx/client/seats.hpp"
#include "replay/amount_totals.hpp"
#include "replay/explain_life.hpp"
#include "replay/explain_orders.hpp"
#include "replay/explain_sight.hpp"
#include "replay/explanation.hpp"
#include "replay/narrator.hpp"

namespace phalanx::tools {
namespace {

class UnitHistory {
 public:
  explicit UnitHistory(sim::UnitId unit) : unit_(unit), life_(unit), summons_(unit), sight_(unit) {}

  [[nodiscard]] bool is_forgotten() const { return is_forgotten_; }

  void follow(const RecordingFile& recording) {
    const Narrator narrator(recording.catalog(), recording->state());
    if (!narrator.knows(unit_)) {
      is_forgotten_ = born_.has_value();
      return;
    }
    tick_ = recording->tick();
    summons_.follow(recording, narrator);
    sight_.follow(recording);
    owner_ = client::owner_of(recording->state(), unit_);
    if (!born_) conduct_ = WrittenConduct(recording, unit_);
    const std::size_t lines_before = timeline_.rows.size();
    for (const proto::RecordedCommand& recorded : recording->commands()) {
      if (is_concerned_by(recorded.command)) note(narrator.command(recorded));
    }
    for (std::size_t i = 0; i < recording->events().size(); ++i) hear(recording->events(), i, narrator);
    for_each_credit(recording->events(), [&](const sim::Event& event, sim::UnitId source, sim::Fixed amount) {
      const bool is_hit = event.kind == sim::EventKind::damage;
      if (event.target == unit_)
        (is_hit ? taken_ : healed_).add(narrator.giver(source), narrator.means(event), amount);
      if (source == unit_)
        (is_hit ? dealt_ : healing_).add(narrator.unit(event.target), narrator.means(event), amount);
    });

    const auto row = NamedColumn(recording->state(), "units", "id").find(number(unit_));
    if (!row) {
      // A summon may die within its first tick, and then no state holds it.
      if (!born_) born_ = last_alive_ = tick_;
      attributes_.clear();
      return;
    }
    if (!born_) note_birth(recording, *row, narrator);
    note_attributes(recording, *row);
    last_alive_ = tick_;
    if (timeline_.rows.size() > lines_before)
      timeline_.rows.back()[1] = amount_json(NamedColumn(recording->state(), "units", "base.hp")[*row]);
  }

  Explanation finish(RecordingFile& recording, const sim::Registry& registry) && {
    if (is_forgotten_) recording.seek(tick_);
    const Narrator narrator(recording.catalog(), recording->state());
    if (!born_) {
      throw Failure(Exit::bad_input,
                    fmt::format("there is no unit {} by tick {}; the last is {}", number(unit_),
                                recording->tick().count, last_unit_in(recording->state())));
    }
    Explanation explanation{
        life_.summary(recording, *born_) + totals(narrator) + sight_.summary(narrator),
        {{"unit", number(unit_)},
         {"type", narrator.type_of(unit_)},
         {"team", narrator.team_of(unit_)},
         {"seat", owners_in(recording->state(), "roster")[roster_row(recording->state(), number(unit_))]},
         {"born_tick", born_->count}}};
    explanation.facts.update(life_.facts(recording));
    explanation.facts.update({{"damage_taken", taken_.total()}, {"damage_dealt", dealt_.total()}});
    if (recording->team() != sim::Team::none)
      explanation.facts["true_id"] = true_unit_id(recording->state(), number(unit_));
    recording.seek(last_alive_);
    explanation.tables = {{"timeline", std::move(timeline_)},
                          {"orders", queue_table(recording, unit_)},
                          {"conduct", conduct_.table(recording, unit_)},
                          {"summons", summons_.table(recording)},
                          {"charges", charges_table(recording, unit_)},
                          {"attributes", attributes_of(recording, unit_, registry)},
                          {"healing_done", healing_.table("Healing done", "to")},
                          {"hits_dealt", dealt_.table("Damage dealt", "to")},
                          {"healing_taken", healed_.table("Healing taken", "from")},
                          {"hits_taken", taken_.table("Damage taken", "from")}};
    if (recording.catalog().fog) explanation.tables.emplace_back("sight", sight_.table());
    return explanation;
  }

 private:
  void note(const std::string& text) { timeline_.rows.push_back({tick_.count, nullptr, text}); }

  [[nodiscard]] bool is_its_owner(std::int32_t seat) const {
    return !life_.is_dead() && seat != 0 && seat == number(owner_);
  }

  [[nodiscard]] bool is_concerned_by(const sim::Command& command) const {
    if (!sim::is_for_the_battle(command.kind))
      return command.unit == unit_ || std::ranges::count(command.units, unit_) > 0;
    return command.kind != sim::CommandKind::salt && is_its_owner(command.subject);
  }

  void hear_order(std::span<const sim::Event> events, std::size_t position, const Narrator& narrator) {
    const sim::Command command = command_of(events[position]);
    const bool ends_its_turn = command.kind == sim::CommandKind::end_turn &&
                               command.unit == sim::UnitId::none && is_its_owner(command.subject);
    if (command.unit != unit_ && !ends_its_turn) return;
    const sim::Event* why = motive_of(events, position);
    const bool is_own = why != nullptr && is_of_override(*why);
    note(narrator.event(events, position) +
         (is_own ? conduct_.condition_of(why->amount.raw / sim::Fixed::scale) : ""));
  }

  void hear(std::span<const sim::Event> events, std::size_t position, const Narrator& narrator) {
    using enum sim::EventKind;
    const sim::Event& event = events[position];
    if (event.kind == order) hear_order(events, position, narrator);
    if (event.kind == order || event.kind == motive) return;
    const bool befalls_it = event.target == unit_ && event.kind != attack && event.kind != share;
    static constexpr std::array deeds{cast, cast_start, channel, interrupt, death,    summon,
                                      rise, miss,       terrain, zone,      cooldown, copy};
    const bool is_its_deed = event.source == unit_ && std::ranges::count(deeds, event.kind) > 0;
    if (befalls_it || is_its_deed) note(narrator.event(events, position));
    if (befalls_it) life_.hear(event, tick_, narrator);
    if (befalls_it && event.kind == damage && !first_hit_) first_hit_ = tick_;
  }

  void note_birth(const RecordingFile& recording, std::size_t row, const Narrator& narrator) {
    born_ = tick_;
    const sim::State& state = recording->state();
    std::string text = fmt::format("{} {} at ({}, {})", narrator.unit(unit_),
                                   client::has_secrets(state, unit_) ? "is first seen" : "enters",
                                   to_string(sim::Fixed{NamedColumn(state, "units", "x")[row]}),
                                   to_string(sim::Fixed{NamedColumn(state, "units", "y")[row]}));
    const NamedColumn holder(state, "effects", "holder");
    const NamedColumn effect(state, "effects", "effect");
    const NamedColumn uid(state, "effects", "uid");
    const char* joint = ", with ";
    for (std::size_t held = holder.find(number(unit_)).value_or(holder.rows()); holder[held] == number(unit_);
         ++held)
      text += std::exchange(joint, ", ") +
              narrator.instance(sim::EffectId{effect[held]}, sim::EffectUid{uid[held]});
    note(text);
  }

  // A base that changes has an event of its own.
  void note_attributes(const RecordingFile& recording, std::size_t row) {
    const sim::Catalog& catalog = recording.catalog();
    std::vector<std::pair<sim::Fixed, sim::Fixed>> now;
    for (std::size_t i = 0; i < catalog.attributes.size(); ++i) {
      const auto attribute = static_cast<sim::AttributeId>(i);
      const sim::Fixed base{
          NamedColumn(recording->state(), "units", sim::base_column(catalog, attribute))[row]};
      const sim::Fixed value{
          NamedColumn(recording->state(), "units", sim::value_column(catalog, attribute))[row]};
      now.emplace_back(base, value);
      if (attributes_.empty() || attributes_[i].first != base || attributes_[i].second == value) continue;
      note(fmt::format("its {} goes from {} to {}", catalog.attributes.names()[i],
                       to_string(attributes_[i].second), to_string(value)));
    }
    attributes_ = std::move(now);
  }

  [[nodiscard]] std::string totals(const Narrator& narrator) const {
    std::string text = fmt::format(" It took {} damage", taken_.total_text());
    if (first_hit_) text += " from " + narrator.moment(*first_hit_) + " on";
    text += fmt::format(", was healed for {} and dealt {}.", healed_.total_text(), dealt_.total_text());
    if (owner_ == sim::SeatId::none) return text + " It belongs to nobody.";
    return narrator.tells_seats_from_teams() ? text + " It belongs to " + narrator.seat(owner_) + "." : text;
  }

  sim::UnitId unit_;
  LifeStory life_;
  SummonList summons_;
  SightStory sight_;
  /// This is who gives it orders just now.
  sim::SeatId owner_ = sim::SeatId::none;
  WrittenConduct conduct_;
  sim::Tick tick_;
  sim::Tick last_alive_;
  std::optional<sim::Tick> born_;
  std::optional<sim::Tick> first_hit_;
  /// Each base and value on the last tick.
  std::vector<std::pair<sim::Fixed, sim::Fixed>> attributes_;
  ReportTable timeline_{"What happened", {{"tick"}, {"hp"}, {"event"}}};
  AmountTotals taken_;
  AmountTotals healed_;
  AmountTotals dealt_;
  AmountTotals healing_;
  bool is_forgotten_ = false;
};

}  // namespace

// It plays on after a death, since the unit's effects go on earning it credit.
Explanation explain_unit(RecordingFile& recording, sim::UnitId unit, sim::Tick until,
                         const sim::Registry& registry) {
  UnitHistory history(unit);
  history.follow(recording);
  while (!history.is_forgotten() && recording->tick() < until && recording.step()) history.follow(recording);
  return std::move(history).finish(recording, registry);
}

}  // namespace phalanx::tools
