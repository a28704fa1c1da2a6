#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "admin/create_request.hpp"
#include "admin/roster_places.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::server {
namespace {

constexpr std::size_t max_reference_bytes = 128;

struct RosterUnit {
  sim::Node spawn;
  std::string reference;
};

/// Whose army a roster is: one seat's, or with no seat the whole team's.
struct RosterOwner {
  sim::Team team = sim::Team::none;
  sim::SeatId seat = sim::SeatId::none;

  friend auto operator<=>(RosterOwner, RosterOwner) = default;
};

using Rosters = std::map<RosterOwner, std::vector<RosterUnit>>;

/// What a unit wears from the start if its player cannot equip it: all that `equipped` names, and then each
/// of `items` that can be worn and whose slot is free.
sim::Node all_wearable_gear(const sim::Field& equipped, const sim::Field& items, const sim::Rules& rules) {
  sim::Node gear = sim::Node::make_list();
  std::vector<sim::ItemId> worn;
  const auto wear = [&](const sim::Field& entry, sim::ItemId item) {
    gear.children.push_back(sim::Node::make_text(entry.text(), entry.node()->origin));
    worn.push_back(item);
  };
  for (const sim::Field& entry : equipped.list()) {
    if (const auto item = entry.id_in<sim::ItemId>(rules.catalog.items); item != sim::ItemId::none)
      wear(entry, item);
  }
  // An item that both lists name is one item, and is worn already.
  std::multiset<sim::ItemId> named(worn.begin(), worn.end());
  for (const sim::Field& entry : items.list()) {
    const auto item = entry.id_in<sim::ItemId>(rules.catalog.items);
    if (item == sim::ItemId::none || !named.extract(item).empty()) continue;
    const auto takes_its_slot = [&](sim::ItemId other) { return rules[item].shares_slot_with(rules[other]); };
    if (rules[item].can_be_worn() && std::ranges::none_of(worn, takes_its_slot)) wear(entry, item);
  }
  return gear;
}

void read_gear(sim::Keys& keys, const content::Scenario& scenario, sim::Node& spawn) {
  const sim::Field items = keys.optional("items");
  const sim::Field equipped = keys.optional("equipped");
  if (items) spawn.set("items", *items.node());
  if (scenario.rules->catalog.attributes.find("equipped") >= 0) {
    // A spawn would read the key as that attribute.
    if (equipped) equipped.error("cannot be used, since the rules have an attribute of that name");
  } else if ((scenario.player_commands & sim::bit(sim::CommandKind::equip)) == 0) {
    sim::Node gear = all_wearable_gear(equipped, items, *scenario.rules);
    gear.origin = spawn.origin;
    if (!gear.children.empty()) spawn.set("equipped", std::move(gear));
  } else if (equipped) {
    spawn.set("equipped", *equipped.node());
  }
}

void read_unit_seat(sim::Keys& keys, RosterOwner owner, const content::Scenario& scenario, sim::Node& spawn) {
  const sim::Field seat = keys.optional("seat");
  if (seat && owner.seat != sim::SeatId::none) seat.error("cannot be used in a seat's own roster");
  const sim::SeatId by_default = sim::owner_of({.team = owner.team}, scenario.setup.seats);
  const bool needs_naming = by_default != sim::SeatId::none && owner.seat > by_default;
  if (!seat && !needs_naming) return;
  // A spawn would read the key as that attribute.
  if (scenario.rules->catalog.attributes.find("seat") >= 0)
    keys.error("cannot be given a seat, since the rules have an attribute of that name");
  spawn.set("seat", seat ? *seat.node() : sim::Node::make_integer(number(owner.seat)));
}

/// Checks only what a spawn would read under another name or in another place.
RosterUnit read_roster_unit(const sim::Field& entry, RosterOwner owner, const content::Scenario& scenario,
                            RosterPlaces& places) {
  const sim::Team team = owner.team;
  const sim::Catalog& catalog = scenario.rules->catalog;
  sim::Keys keys(entry, "a unit");
  RosterUnit member{sim::Node::make_table(entry.node()->origin)};
  const auto pass_on = [&](const sim::Field& field, const std::string& key) {
    if (field) member.spawn.set(key, *field.node());
  };
  const sim::Field type = keys.required("type");
  if (type.id_in<sim::UnitTypeId>(catalog.unit_types) != sim::UnitTypeId::none) pass_on(type, "unit");
  member.spawn.set("team", sim::Node::make_integer(sim::number(team)));
  if (const sim::Field at = places.has_defaults(team) ? keys.optional("at") : keys.required("at"))
    member.spawn.set("at", places.read(at, team));
  pass_on(keys.optional("passives"), "passives");
  read_gear(keys, scenario, member.spawn);
  read_unit_seat(keys, owner, scenario, member.spawn);

  sim::Keys attributes(keys.optional("attributes"), "the attributes");
  for (const std::string& name : catalog.attributes.names()) pass_on(attributes.optional(name), name);
  attributes.reject_unknown();

  const sim::Field reference = keys.optional("reference");
  member.reference = reference.text();
  if (member.reference.size() > max_reference_bytes) {
    reference.error("may have " + std::to_string(max_reference_bytes) + " bytes");
  }
  keys.reject_unknown();
  return member;
}

RosterOwner read_roster_owner(sim::Keys& keys, const sim::Setup& setup, const Rosters& earlier) {
  const sim::Field seat = keys.optional("seat");
  const sim::Field team = seat ? keys.optional("team") : keys.required("team");
  RosterOwner owner{sim::Team{team.integer(1, sim::limits::max_teams, 0)}};
  const std::string named = "is " + std::to_string(number(owner.team));
  if (const std::optional<sim::SeatSetup> found = read_seat(seat, setup)) {
    if (team && owner.team != found->team)
      team.error(named + ", and the seat is of team " + std::to_string(number(found->team)));
    owner = {found->team, found->id};
  } else if (owner.team != sim::Team::none &&
             std::ranges::count(setup.spawns, owner.team, &sim::Spawn::team) == 0) {
    team.error(named + ", and the scenario has no such team");
  }
  const auto overlaps = [&](RosterOwner other) {
    return other.team == owner.team &&
           (other.seat == owner.seat || other.seat == sim::SeatId::none || owner.seat == sim::SeatId::none);
  };
  if (owner.team != sim::Team::none && std::ranges::any_of(std::views::keys(earlier), overlaps))
    (seat ? seat : team).error("has a roster already");
  return owner;
}

Rosters read_rosters(const sim::Field& list, const content::Scenario& scenario, RosterPlaces& places) {
  Rosters rosters;
  for (const sim::Field& entry : list.list(sim::limits::max_seats)) {
    sim::Keys keys(entry, "a roster");
    const RosterOwner owner = read_roster_owner(keys, scenario.setup, rosters);
    const sim::Field units = keys.required("units");
    std::vector<RosterUnit>& members = rosters[owner];
    for (const sim::Field& unit : units.list(sim::limits::max_starting_units)) {
      members.push_back(read_roster_unit(unit, owner, scenario, places));
    }
    keys.reject_unknown();
  }
  return rosters;
}

/// Gives the roster that takes a spawn's place, or null. Waves, reinforcements and the units that the
/// scenario makes nobody's belong to the battlefield and not to an army, so they stay.
const std::vector<RosterUnit>* replacement_for(const sim::Spawn& spawn, std::span<const sim::SeatSetup> seats,
                                               const Rosters& rosters) {
  if (spawn.comes_later() || spawn.seat == sim::SeatId::none) return nullptr;
  auto found = rosters.find({spawn.team, sim::owner_of(spawn, seats)});
  if (found == rosters.end()) found = rosters.find({spawn.team});
  return found != rosters.end() ? &found->second : nullptr;
}

void give_default_places(Rosters& rosters, const sim::Setup& setup, RosterPlaces& places,
                         sim::Diagnostics& diagnostics) {
  const std::vector<sim::SeatSetup> seats = sim::seats_of(setup);
  for (const sim::Spawn& spawn : setup.spawns) {
    if (replacement_for(spawn, seats, rosters) == nullptr) places.keep_clear(spawn);
  }
  for (auto& [owner, members] : rosters) {
    const sim::Team team = owner.team;
    std::vector<sim::Node*> waiting;
    for (RosterUnit& member : members) {
      if (member.spawn.find("at") == nullptr) waiting.push_back(&member.spawn);
    }
    std::vector<sim::Node> cells = places.take_free_cells(team, waiting.size());
    for (std::size_t i = 0; i < cells.size(); ++i) waiting[i]->set("at", std::move(cells[i]));
    if (cells.size() < waiting.size()) {
      diagnostics.error(waiting[cells.size()]->origin, "the deployment zone of team " +
                                                           std::to_string(sim::number(team)) +
                                                           " has no free cell left for this unit");
    }
  }
}

/// `new_ids` has each old id's, from none's on.
void renumber_script(std::vector<content::ScriptedCommand>& script, const std::vector<sim::UnitId>& new_ids) {
  const auto is_gone = [&](sim::UnitId id) {
    return id != sim::UnitId::none &&
           (sim::index(id) >= new_ids.size() || new_ids[sim::index(id)] == sim::UnitId::none);
  };
  std::erase_if(script, [&](const content::ScriptedCommand& entry) {
    const std::vector<sim::UnitId>& group = entry.command.units;
    return is_gone(entry.command.unit) || is_gone(entry.command.target) ||
           (!group.empty() && std::ranges::all_of(group, is_gone));
  });
  for (content::ScriptedCommand& entry : script) {
    std::erase_if(entry.command.units, is_gone);
    for (sim::UnitId& member : entry.command.units) member = new_ids[sim::index(member)];
    entry.command.unit = new_ids[sim::index(entry.command.unit)];
    entry.command.target = new_ids[sim::index(entry.command.target)];
  }
}

}  // namespace

void apply_rosters(const sim::Field& rosters, MatchSpec& spec) {
  content::Scenario& scenario = spec.scenario;
  RosterPlaces places(scenario);
  Rosters by_owner = read_rosters(rosters, scenario, places);
  if (by_owner.empty() || rosters.diagnostics().errors() > 0) return;
  give_default_places(by_owner, scenario.setup, places, rosters.diagnostics());

  std::vector<sim::Node>& spawns = scenario.setup_document.find("spawn")->children;
  std::vector<sim::Node> written = std::exchange(spawns, {});
  std::vector<sim::UnitId> new_ids{sim::UnitId::none};
  const std::vector<sim::SeatSetup> seats = sim::seats_of(scenario.setup);
  std::int32_t staying = 0;
  for (std::size_t i = 0; i < written.size(); ++i) {
    const sim::Spawn& spawn = scenario.setup.spawns[i];
    const std::vector<RosterUnit>* roster = replacement_for(spawn, seats, by_owner);
    const bool stays = roster == nullptr;
    const bool keeps_its_team = !stays && roster->empty();
    // A team exists through its spawns, so an empty army keeps them, with nobody in them.
    if (keeps_its_team) written[i].set("count", sim::Node::make_integer(0));
    if (stays || keeps_its_team) spawns.push_back(std::move(written[i]));
    if (!spawn.is_there_at_start()) continue;
    for (std::int32_t n = 0; n < spawn.count; ++n) new_ids.push_back(sim::UnitId{stays ? ++staying : 0});
  }
  renumber_script(scenario.script, new_ids);

  spec.references.resize(static_cast<std::size_t>(staying));
  for (auto& [owner, members] : by_owner) {
    for (RosterUnit& member : members) {
      spawns.push_back(std::move(member.spawn));
      spec.references.push_back(std::move(member.reference));
    }
  }
}

}  // namespace phalanx::server
