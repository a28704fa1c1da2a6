#include "phalanx/client/game.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <utility>

#include "seed.hpp"

namespace phalanx::client {
namespace {

template <class Callback, class Argument>
void call(const Callback& callback, const Argument& argument) {
  if (callback) callback(argument);
}

auto key_of(const Unit& unit) { return unit.id; }
auto key_of(const Seat& seat) { return seat.id; }
/// A view numbers the zones of unseen sources anew on each tick, in the order of their places.
auto key_of(const Zone& zone) {
  const bool is_anonymous = zone.source == sim::UnitId::none && zone.left_tick.count == 0;
  return std::tuple(zone.left_tick, zone.source, is_anonymous ? 0 : zone.order, zone.at.x, zone.at.y);
}
auto key_of(const Effect& effect) { return std::tuple(effect.holder, effect.effect, effect.uid); }

/// Visits each of `items` with its like among `others`, or with null. Both are in key order.
template <class Item, class Visit>
void match_up(std::span<const Item> items, std::span<const Item> others, Visit visit) {
  auto other = others.begin();
  for (const Item& item : items) {
    while (other != others.end() && key_of(*other) < key_of(item)) ++other;
    visit(item, other != others.end() && key_of(*other) == key_of(item) ? &*other++ : nullptr);
  }
}

template <class Item>
void tell_of_those_not_in(std::span<const Item> others, std::span<const Item> items,
                          const std::function<void(const Item&)>& callback) {
  if (!callback) return;
  match_up(items, others, [&](const Item& item, const Item* other) {
    if (other == nullptr) callback(item);
  });
}

bool is_out_of_sight(const Frame& frame, sim::UnitId unit) {
  const std::optional<Sighting> sighting = frame.sighting_of(unit);
  return sighting && sighting->status == sim::Sighting::out_of_sight;
}

std::set<sim::UnitId> born_in(std::span<const sim::Event> events) {
  std::set<sim::UnitId> born;
  for (const sim::Event& event : events) {
    if (event.kind == sim::EventKind::summon || event.kind == sim::EventKind::arrive)
      born.insert(event.target);
  }
  return born;
}

/// Sets a flag for as long as it lives, whatever a callback throws.
class ScopedFlag {
 public:
  explicit ScopedFlag(bool& flag) : flag_(&flag) { flag = true; }
  ScopedFlag(const ScopedFlag&) = delete;
  ScopedFlag& operator=(const ScopedFlag&) = delete;
  ~ScopedFlag() { *flag_ = false; }

 private:
  bool* flag_;
};

}  // namespace

Game::Game(const Address& server, Options options, Callbacks callbacks, const std::optional<Tls>& tls)
    : connection_(std::make_unique<Connection>(server, std::move(options), tls)),
      callbacks_(std::move(callbacks)) {}

Game::Game(Options options, Callbacks callbacks)
    : bare_session_(std::make_unique<Session>(with_a_seed(std::move(options)))),
      callbacks_(std::move(callbacks)) {}

Game::Game(std::shared_ptr<Host> host, Options options, Callbacks callbacks)
    : Game(std::move(options), std::move(callbacks)) {
  host_ = std::move(host);
}

std::optional<Notice> Game::next_notice(Time now) {
  if (connection_) return connection_->poll();
  return host_ ? host_->next(*bare_session_, now) : bare_session_->next(now);
}

void Game::poll(Time now) {
  // Enough to catch up a second of ticks in a frame, and few enough that a backlog does not freeze the game.
  constexpr int most_ticks = 32;
  constexpr int most_notices = 4096;
  if (is_polling_) return;
  const ScopedFlag polling(is_polling_);
  for (int ticks = 0, notices = 0; ticks < most_ticks && notices < most_notices; ++notices) {
    const std::optional<Notice> notice = next_notice(now);
    if (notice) hear(*notice, match_time(now));
    if (const Link link = session().status().link; std::exchange(link_, link) != link)
      call(callbacks_.on_link, link);
    if (!notice) return;
    ticks += std::holds_alternative<Ticked>(*notice) ? 1 : 0;
  }
}

sim::TerrainId Game::terrain_at(sim::MapCell cell) const {
  return map() != nullptr ? client::terrain_at(*map(), current_.state(), cell) : sim::TerrainId::floor;
}

std::vector<sim::Point> Game::path(sim::UnitId unit) const {
  return path_of(catalog(), current_.state(), unit);
}

void Game::hear(const Notice& notice, Time now) {
  if (const auto* ticked = std::get_if<Ticked>(&notice)) {
    take_frame(false, ticked->events, now);
  } else if (std::holds_alternative<Desync>(notice)) {
    take_frame(false, {}, now);
  } else if (std::holds_alternative<Joined>(notice) || std::holds_alternative<Rejoined>(notice) ||
             std::holds_alternative<SkippedAhead>(notice)) {
    take_frame(true, {}, now);
  } else if (const auto* fate = std::get_if<Fate>(&notice)) {
    call(callbacks_.on_fate, *fate);
  } else if (const auto* said = std::get_if<Said>(&notice)) {
    call(callbacks_.on_said, *said);
  } else if (const auto* options = std::get_if<UnitOptions>(&notice)) {
    call(callbacks_.on_options, *options);
  }
  call(callbacks_.on_notice, notice);
}

void Game::take_frame(bool is_jump, std::span<const sim::Event> events, Time now) {
  const Status& status = session().status();
  if (!status.joined || status.resyncing) return;
  const bool is_first = !current_hash_;
  if (std::exchange(current_hash_, status.hash) != status.hash) {
    std::swap(previous_, current_);
    current_.follow(status.tick, session().state(), catalog(), session().state_generation());
    has_jumped_ = is_jump || is_first || current_.tick() <= previous_.tick();
    if (has_jumped_) {
      clock_.restart(now, session().catalog().tick_rate);
    } else {
      clock_.advance(now, current_.tick() - previous_.tick());
    }
    if (is_first && callbacks_.on_joined) callbacks_.on_joined();
    tell_of_frame(events);
  } else {
    tell_of_events(events);
  }
}

void Game::tell_of_frame(std::span<const sim::Event> events) const {
  const auto changed = [this](std::string_view table, std::string_view column = {}) {
    return current_.may_differ(previous_, table, column);
  };
  // A table that nothing has written to is left unread.
  const auto zones_of = [&](const Frame& frame) {
    return changed("zones") ? frame.zones() : std::vector<Zone>();
  };
  const auto effects_of = [&](const Frame& frame) {
    return changed("effects") ? frame.effects() : std::span<const Effect>();
  };
  constexpr std::array told_columns{"id", "type", "team", "allegiance", "seat"};

  if (callbacks_.on_seat) tell_of_seats();
  if (callbacks_.on_terrain && map() != nullptr && changed("terrain_changes")) {
    for (const TerrainChange& change : terrain_changes(*map(), previous_.state(), current_.state()))
      callbacks_.on_terrain(change);
  }
  const std::vector<Zone> old_zones = zones_of(previous_);
  const std::vector<Zone> zones = zones_of(current_);
  if (std::ranges::any_of(told_columns, [&](const char* column) { return changed("units", column); }))
    tell_of_living_units(events);
  tell_of_those_not_in<Zone>(old_zones, zones, callbacks_.on_zone_added);
  match_up(effects_of(current_), effects_of(previous_), [&](const Effect& effect, const Effect* before) {
    if (before == nullptr || *before != effect)
      call(before == nullptr ? callbacks_.on_effect_added : callbacks_.on_effect_changed, effect);
  });
  tell_of_events(events);
  tell_of_those_not_in(effects_of(current_), effects_of(previous_), callbacks_.on_effect_removed);
  if (changed("units", "id")) tell_of_gone_units();
  if (changed("sightings", "status") || changed("sightings", "number")) tell_of_found_dead();
  tell_of_those_not_in<Zone>(zones, old_zones, callbacks_.on_zone_removed);
  call(callbacks_.on_frame, current_);
}

void Game::tell_of_living_units(std::span<const sim::Event> events) const {
  // There is no earlier view on joining.
  const sim::Team viewer = view_team(previous_.state());
  const std::set<sim::UnitId> born = viewer != sim::Team::none ? born_in(events) : std::set<sim::UnitId>();
  const auto was_there_unseen = [&](sim::UnitId unit) {
    if (viewer == sim::Team::none) return false;
    if (previous_.life_of(unit)) return is_out_of_sight(previous_, unit);
    return current_.life_of(unit).value_or(Life{}).own_team != viewer && !born.contains(unit);
  };
  const auto facts = [](const Unit& unit) { return std::tuple(unit.type, unit.team, unit.seat); };
  match_up(current_.units(), previous_.units(), [&](const Unit& unit, const Unit* before) {
    if (before == nullptr && was_there_unseen(unit.id)) {
      call(callbacks_.on_came_into_sight, unit);
    } else if (before == nullptr) {
      call(callbacks_.on_spawn, unit);
      if (callbacks_.on_rise && previous_.life_of(unit.id)) callbacks_.on_rise(unit);
    } else if (facts(*before) != facts(unit)) {
      call(callbacks_.on_unit_changed, unit);
    }
  });
}

void Game::tell_of_gone_units() const {
  match_up(previous_.units(), current_.units(), [&](const Unit& unit, const Unit* now) {
    if (now == nullptr)
      call(is_out_of_sight(current_, unit.id) ? callbacks_.on_left_sight : callbacks_.on_death, unit);
  });
}

void Game::tell_of_found_dead() const {
  if (!callbacks_.on_found_dead || view_team(current_.state()) == sim::Team::none) return;
  const std::span<const sim::Cell> old_ids = previous_.state().column("sightings", "number");
  const std::span<const sim::Cell> ids = current_.state().column("sightings", "number");
  const std::span<const sim::Cell> before = previous_.state().column("sightings", "status");
  const std::span<const sim::Cell> now = current_.state().column("sightings", "status");
  for (std::size_t old = 0; old < std::min(old_ids.size(), before.size()); ++old) {
    if (before[old] != number(sim::Sighting::out_of_sight)) continue;
    const auto row = static_cast<std::size_t>(std::ranges::lower_bound(ids, old_ids[old]) - ids.begin());
    if (row >= now.size() || now[row] != number(sim::Sighting::dead)) continue;
    if (const auto found = current_.sighting_of(sim::UnitId{old_ids[old]})) callbacks_.on_found_dead(*found);
  }
}

void Game::tell_of_seats() const {
  const auto facts = [](const Seat& seat) {
    return std::tuple(seat.player, seat.has_conceded, seat.has_ended_turn);
  };
  match_up<Seat>(seats_in(current_.state()), seats_in(previous_.state()),
                 [&](const Seat& seat, const Seat* before) {
                   if (before != nullptr && facts(*before) != facts(seat)) callbacks_.on_seat(seat);
                 });
}

void Game::tell_of_events(std::span<const sim::Event> events) const {
  if (callbacks_.on_decision) {
    for (const Decision& decision : decisions_in(events)) callbacks_.on_decision(decision);
  }
  for (const sim::Event& event : events) {
    if (event.kind == sim::EventKind::damage) {
      call(callbacks_.on_hit, Hit{event.source, event.target, sim::DamageTypeId{event.subject}, event.amount,
                                  event.absorbed, event.effect_uid});
    } else if (event.kind == sim::EventKind::miss) {
      call(callbacks_.on_miss, Miss{event.source, event.target, event.effect, event.effect_uid});
    }
  }
}

}  // namespace phalanx::client
