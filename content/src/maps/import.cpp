#include "maps/import.hpp"

#include <algorithm>
#include <set>

#include "maps/drawing.hpp"
#include "phalanx/sim/keys.hpp"
#include "text.hpp"

namespace phalanx::content::maps {
namespace {

using sim::Node;

Node& member_or(Node& table, const std::string& key, Node absent) {
  Node* member = table.find(key);
  return member != nullptr ? *member : table.set(key, std::move(absent));
}

/// The simulation reports what is wrong with these keys.
sim::Grid layout_of(const Node& map) {
  sim::Diagnostics unheard;
  sim::Grid layout;
  layout.cell_size = sim::Field(map.find("cell_size"), "", unheard).size(layout.cell_size);
  layout.origin = sim::Field(map.find("origin"), "", unheard).point();
  return layout;
}

std::vector<std::string> written_symbols(const Palette& palette, const Node* terrains) {
  std::vector<std::string> symbols{".", "#"};
  symbols.resize(palette.names().size());
  for (std::size_t i = 0; terrains != nullptr && i < symbols.size(); ++i) {
    const Node* terrain = terrains->find(palette.names()[i]);
    const Node* symbol = terrain != nullptr ? terrain->find("symbol") : nullptr;
    if (symbol != nullptr) symbols[i] = symbol->text;
  }
  return symbols;
}

/// A letter of the name if one is free, so that the rows can be read.
std::string free_symbol(const std::string& name, const std::vector<std::string>& taken) {
  // There are more of these than there can be terrains.
  constexpr std::string_view spare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+*%&";
  const std::string letters = name + std::string(spare);
  const auto is_free = [&](char letter) {
    return spare.find(letter) != std::string_view::npos &&
           std::ranges::count(taken, std::string(1, letter)) == 0;
  };
  return {*std::ranges::find_if(letters, is_free)};
}

/// The symbol of each terrain in the palette. It gives one to each that is used and has none.
std::vector<std::string> settle_symbols(const Drawing& drawing, const Palette& palette, Node& rules) {
  std::vector<std::string> symbols = written_symbols(palette, rules.find("terrain"));
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    if (!symbols[i].empty() || std::ranges::find(drawing.cells, i) == drawing.cells.end()) continue;
    const std::string& name = palette.names()[i];
    symbols[i] = free_symbol(name, symbols);
    const Node empty = Node::make_table(drawing.origin);
    Node& terrain = member_or(member_or(rules, "terrain", empty), name, empty);
    if (terrain.kind == Node::Kind::table)
      member_or(terrain, "symbol", Node::make_text(symbols[i], terrain.origin));
  }
  return symbols;
}

Node rows_of(const Drawing& drawing, const std::vector<std::string>& symbols) {
  constexpr std::size_t longest_character = 4;
  Node rows = Node::make_list(drawing.origin);
  for (std::size_t i = 0; i < drawing.cells.size(); ++i) {
    if (i % static_cast<std::size_t>(drawing.grid.width) == 0)
      rows.children.push_back(Node::make_text("", drawing.origin));
    // The simulation refuses a longer symbol, which must not first be copied for every cell.
    rows.children.back().text.append(symbols[drawing.cells[i]], 0, longest_character);
  }
  return rows;
}

/// The map's come first, as those of an included file do.
void prepend(Node& table, const std::string& key, std::vector<Node> entries) {
  if (entries.empty()) return;
  std::vector<Node>& list = member_or(table, key, Node::make_list(entries.front().origin)).children;
  list.insert(list.begin(), std::move_iterator(entries.begin()), std::move_iterator(entries.end()));
}

std::int64_t team_of(const Node& zone) {
  const Node* team = zone.find("team");
  return team != nullptr ? team->number : 0;
}

/// Takes `time` out of the zones, and gives it.
std::optional<Node> take_time(std::vector<Node>& zones) {
  std::optional<Node> time;
  for (Node& zone : zones) {
    const Node* own = zone.find("time");
    if (own == nullptr) continue;
    if (time && sim::encode(*time) != sim::encode(*own))
      throw Fault(own->origin, "the teams deploy together, but this 'time' differs from that at " +
                                   place_of(time->origin));
    time = *own;
    std::erase_if(zone.children, [](const Node& member) { return member.key == "time"; });
  }
  return time;
}

/// What a scenario's own [deployment] says takes the place of what the map does.
void add_deployment(Node& script, std::vector<Node> zones, sim::Diagnostics& diagnostics) {
  if (zones.empty()) return;
  const std::optional<Node> time = take_time(zones);
  if (!time && script.find("deployment") == nullptr) {
    diagnostics.warn(zones.front().origin,
                     "nobody deploys, since neither this object nor a [deployment] gives a 'time'");
    return;
  }
  Node& deployment = member_or(script, "deployment", Node::make_table(zones.front().origin));
  if (deployment.kind != Node::Kind::table) return;
  if (time) member_or(deployment, "time", *time);
  std::set<std::int64_t> own_teams;
  if (Node* own = deployment.find("zones")) {
    // A lone value is a list of one.
    if (own->kind != Node::Kind::list) {
      Node list = Node::make_list(own->origin);
      list.children.push_back(*own);
      own = &deployment.set("zones", std::move(list));
    }
    for (const Node& zone : own->children) own_teams.insert(team_of(zone));
  }
  std::erase_if(zones, [&](const Node& zone) { return own_teams.contains(team_of(zone)); });
  prepend(deployment, "zones", std::move(zones));
}

void add_lanes(Node& rules, std::vector<Node> lanes) {
  for (Node& lane : lanes) {
    Node& conduct = member_or(rules, "conduct", Node::make_table(lane.origin));
    const std::string name = lane.key;
    if (const Node* other = conduct.find(name))
      throw Fault(lane.origin,
                  "conduct " + sim::quote(name) + " is already defined at " + place_of(other->origin));
    conduct.set(name, std::move(lane));
  }
}

void set_grid(Node& map, const Drawing& drawing) {
  const std::string shape(sim::grid_shape_names[sim::index(drawing.grid.shape)]);
  if (map.find("grid") == nullptr) map.set("grid", Node::make_text(shape, drawing.origin));
  const Node& grid = *map.find("grid");
  if (grid.text != shape)
    throw Fault(grid.origin,
                "'grid' must be " + sim::quote(shape) + ", as " + *drawing.origin.file + " is; leave it out");
}

}  // namespace

bool import_map(const std::filesystem::path& file, const sim::Origin& asker, FileReader& files,
                Documents& documents, sim::Diagnostics& diagnostics) try {
  Node& rules = documents.rules;
  Palette palette(rules.find("terrain"), !asker.file);
  const sim::Grid layout = layout_of(member_or(rules, "map", Node::make_table(rules.origin)));
  Drawing drawing = read_drawing(file, asker, {&files, &palette, &diagnostics, layout});

  Node rows = rows_of(drawing, settle_symbols(drawing, palette, rules));
  Node& map = *rules.find("map");
  std::erase_if(map.children, [](const Node& member) { return member.key == "file"; });
  map.set("rows", std::move(rows));
  set_grid(map, drawing);
  if (!asker.file) return true;
  prepend(rules, "zone", std::move(drawing.zones));
  add_lanes(rules, std::move(drawing.lanes));
  prepend(documents.setup, "spawn", std::move(drawing.spawns));
  add_deployment(documents.script, std::move(drawing.deployment_zones), diagnostics);
  return true;
} catch (const Fault& fault) {
  diagnostics.error(fault.origin(), fault.what());
  return false;
}

}  // namespace phalanx::content::maps
