#include <fmt/format.h>

#include <map>
#include <tuple>

#include "console.hpp"
#include "credits.hpp"
#include "replay/amount_totals.hpp"
#include "replay/explanation.hpp"
#include "replay/narrator.hpp"

namespace phalanx::tools {
namespace {

/// For each event that is the arrival of a copy, gives the `copy` event that sent it. Copies of one effect to
/// one unit arrive in the order in which they were sent, and with the same cause.
std::vector<const sim::Event*> copies_behind(std::span<const sim::Event> events) {
  std::vector<const sim::Event*> behind(events.size());
  std::multimap<std::tuple<sim::EffectId, sim::UnitId, sim::Cause>, const sim::Event*> on_their_way;
  for (std::size_t i = 0; i < events.size(); ++i) {
    const sim::Event& event = events[i];
    const std::tuple key(event.effect, event.target, event.cause);
    if (event.kind == sim::EventKind::copy) on_their_way.emplace(key, &event);
    if (event.kind != sim::EventKind::apply) continue;
    if (const auto [first, end] = on_their_way.equal_range(key); first != end) {
      behind[i] = first->second;
      on_their_way.erase(first);
    }
  }
  return behind;
}

/// A view counts the instances that its team has seen.
sim::Cell last_uid_in(const RecordingFile& recording) {
  return recording->team() == sim::Team::none
             ? NamedColumn(recording->state(), "clock", "last_uid")[0]
             : NamedColumn(recording->state(), "viewers", "instances_seen")[0];
}

class EffectHistory {
 public:
  explicit EffectHistory(sim::EffectUid uid) : uid_(uid) {}

  [[nodiscard]] bool has_ended() const { return removal_.has_value(); }

  void follow(const RecordingFile& recording) {
    if (last_uid_in(recording) < number(uid_)) return;
    const Narrator narrator(recording.catalog(), recording->state());
    tick_ = recording->tick();
    if (is_suppressed_ && last_held_ + 1 == tick_) ++suppressed_ticks_;
    if (!began_) begin(recording, narrator);
    const std::vector<const sim::Event*> copies = copies_behind(recording->events());
    for (std::size_t i = 0; i < recording->events().size(); ++i) {
      const sim::Event& event = recording->events()[i];
      if (event.effect_uid != uid_ || event.kind == sim::EventKind::share) continue;
      if (const sim::Event* copy = copies[i]) {
        timeline_.rows.push_back({tick_.count, narrator.event({copy, 1}, 0)});
        if (sim::Applied{event.subject} == sim::Applied::added) copied_by_ = *copy;
      }
      timeline_.rows.push_back({tick_.count, narrator.event(recording->events(), i)});
      count(event);
    }
    for_each_credit(recording->events(), [&](const sim::Event& event, sim::UnitId source, sim::Fixed amount) {
      if (event.effect_uid != uid_) return;
      (event.kind == sim::EventKind::damage ? damage_ : healing_)
          .add(narrator.giver(source), narrator.means(event), amount);
    });
    if (began_ == tick_) note_names(narrator);
    follow_source(recording->state(), narrator);
  }

  Explanation finish(const RecordingFile& recording) && {
    if (!began_) {
      throw Failure(Exit::bad_input,
                    fmt::format("there is no effect @{} by tick {}; the last is @{}", number(uid_),
                                recording->tick().count, last_uid_in(recording)));
    }
    return {summary(Narrator(recording.catalog(), recording->state()), *began_),
            {{"uid", number(uid_)},
             {"effect", name_at(recording.catalog().effects.names(), number(effect_))},
             {"holder", number(holder_)},
             {"source", source_ == sim::UnitId::none ? Json() : Json(number(source_))},
             {"copy_of", copied_by_ ? Json(number(copied_by_->effect_uid)) : Json()},
             {"copied_from", copied_by_ ? Json(number(copied_by_->source)) : Json()},
             {"applied_tick", began_->count},
             {"ended_tick", removal_ ? Json(tick_.count) : Json()},
             {"reason", removal_ ? Json(name_at(sim::removal_names, *removal_)) : Json()},
             {"most_stacks", most_stacks_},
             {"refreshes", refreshes_},
             {"suppressed_ticks", suppressed_ticks_},
             {"damage", damage_.total()},
             {"healing", healing_.total()}},
            {{"timeline", std::move(timeline_)},
             {"healing_credits", healing_.table("Credit for its healing", "to")},
             {"damage_credits", damage_.table("Credit for its damage", "to")}}};
  }

 private:
  // A passive has no event to announce it.
  void begin(const RecordingFile& recording, const Narrator& narrator) {
    began_ = last_held_ = tick_;
    is_view_ = recording->team() != sim::Team::none;
    for (const sim::Event& event : recording->events()) {
      if (event.effect_uid != uid_ || event.kind != sim::EventKind::apply) continue;
      std::tie(effect_, holder_, source_) = std::tuple(event.effect, event.target, event.source);
      return;
    }
    const NamedColumn uids(recording->state(), "effects", "uid");
    for (std::size_t row = 0; row < uids.rows(); ++row) {
      if (uids[row] != number(uid_)) continue;
      const auto cell = [&](const char* name) {
        return NamedColumn(recording->state(), "effects", name)[row];
      };
      effect_ = sim::EffectId{cell("effect")};
      holder_ = sim::UnitId{cell("holder")};
      source_ = sim::UnitId{cell("source")};
      most_stacks_ = cell("stacks");
      is_suppressed_ =
          (static_cast<std::uint32_t>(cell("flags")) & sim::bit(sim::InstanceFlag::suppressed)) != 0;
    }
    is_innate_ = true;
    timeline_.rows.push_back({tick_.count, narrator.unit(holder_) +
                                               (is_view_ ? " is seen with " : " enters with ") +
                                               narrator.instance(effect_, uid_)});
  }

  // The battle may have forgotten these units by the time that the story ends.
  void note_names(const Narrator& narrator) {
    holder_name_ = narrator.unit(holder_);
    source_name_ = narrator.giver(source_);
    if (copied_by_) copied_from_name_ = narrator.unit(copied_by_->source);
  }

  // An aura's instance passes from one bearer to another with no event.
  void follow_source(const sim::State& state, const Narrator& narrator) {
    const NamedColumn holders(state, "effects", "holder");
    const NamedColumn uids(state, "effects", "uid");
    const sim::Cell holder = number(holder_);
    for (std::size_t row = holders.find(holder).value_or(holders.rows());
         row < holders.rows() && holders[row] == holder; ++row) {
      if (uids[row] != number(uid_)) continue;
      last_held_ = tick_;
      const sim::UnitId source{NamedColumn(state, "effects", "source")[row]};
      if (source != last_source_.value_or(source)) {
        timeline_.rows.push_back(
            {tick_.count, narrator.instance(effect_, uid_) + " now comes from " + narrator.giver(source)});
      }
      last_source_ = source;
    }
  }

  void count(const sim::Event& event) {
    if (event.kind == sim::EventKind::remove) removal_ = event.subject;
    if (event.kind == sim::EventKind::suppress) is_suppressed_ = true;
    if (event.kind == sim::EventKind::resume) is_suppressed_ = false;
    if (event.kind != sim::EventKind::apply) return;
    most_stacks_ = std::max(most_stacks_, event.amount.raw / sim::Fixed::scale);
    const sim::Applied result{event.subject};
    if (result == sim::Applied::refreshed || result == sim::Applied::stacked_and_refreshed) ++refreshes_;
  }

  [[nodiscard]] std::string summary(const Narrator& narrator, sim::Tick began) const {
    std::string origin = "was applied by " + source_name_;
    if (is_innate_) origin = is_view_ ? "was first seen" : "came with it";
    const bool is_out_of_sight = is_view_ && last_held_ != tick_;
    std::string text = fmt::format("{} on {} {} on {}, and ", narrator.instance(effect_, uid_), holder_name_,
                                   origin, narrator.moment(began));
    text += removal_ ? fmt::format("ended on {}: {}.", narrator.moment(tick_),
                                   spaced(name_at(sim::removal_names, *removal_)))
                     : fmt::format("{} on {}.", is_out_of_sight ? "was last seen" : "is still held",
                                   narrator.moment(is_out_of_sight ? last_held_ : tick_));
    if (copied_by_) {
      text += fmt::format(" It is a copy of {}, {} {}.", narrator.instance(effect_, copied_by_->effect_uid),
                          copied_by_->subject == 1 ? "which was taken from" : "on", copied_from_name_);
    }
    return text +
           fmt::format(" It reached {}, was refreshed {} and suppressed for {}, dealt {} and healed {}.",
                       count_of(most_stacks_, "stack"), count_of(refreshes_, "time"),
                       count_of(suppressed_ticks_, "tick"), damage_.total_text(), healing_.total_text());
  }

  sim::EffectUid uid_;
  sim::EffectId effect_ = sim::EffectId::none;
  sim::UnitId holder_ = sim::UnitId::none;
  sim::UnitId source_ = sim::UnitId::none;
  std::string holder_name_;
  std::string source_name_;
  std::string copied_from_name_;
  std::optional<sim::UnitId> last_source_;
  sim::Tick tick_;
  std::optional<sim::Tick> began_;
  std::optional<std::int32_t> removal_;
  /// This is the `copy` event that made the instance, if one did.
  std::optional<sim::Event> copied_by_;
  sim::Tick last_held_;
  bool is_view_ = false;
  bool is_innate_ = false;
  bool is_suppressed_ = false;
  std::int32_t most_stacks_ = 0;
  std::size_t refreshes_ = 0;
  std::size_t suppressed_ticks_ = 0;
  ReportTable timeline_{"What happened", {{"tick"}, {"event"}}};
  AmountTotals damage_;
  AmountTotals healing_;
};

}  // namespace

Explanation explain_effect(RecordingFile& recording, sim::EffectUid uid, sim::Tick until) {
  EffectHistory history(uid);
  history.follow(recording);
  while (!history.has_ended() && recording->tick() < until && recording.step()) history.follow(recording);
  return std::move(history).finish(recording);
}

}  // namespace phalanx::tools
