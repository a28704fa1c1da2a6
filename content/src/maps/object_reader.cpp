#include "maps/object_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "phalanx/content/limits.hpp"
#include "phalanx/sim/limits.hpp"
#include "sources.hpp"
#include "text.hpp"

namespace phalanx::content::maps {
namespace {

constexpr std::array<std::string_view, 4> object_classes{"spawn", "zone", "deployment", "conduct"};

void set_origins(sim::Node& node, const sim::Origin& origin) {
  node.origin = origin;
  for (sim::Node& child : node.children) set_origins(child, origin);
}

/// Tiled has no lists, and a new property is a string until its type is changed. So the text decides.
sim::Result<sim::Node> value_of(const std::string& key, const Element& property) {
  if (!property.children.empty() || property.text("type") == "class" || property.text("type") == "list")
    return sim::Error{"is a class or a list; make it a string, such as [1, 2]"};
  const std::string text = trim(property.text("value"));
  const bool is_name = key == "name" || key == "unit" || key == "effect";
  const bool is_compound = text.starts_with('[') || text.starts_with('{');
  const bool may_be_plain = text.find_first_of("0123456789+-\"") == 0 || text == "true" || text == "false";
  if (is_name || (!is_compound && !may_be_plain)) return sim::Node::make_text(text, property.origin);
  sim::Diagnostics found;
  std::optional<sim::Node> table = read_toml("value = " + text, property.origin, found);
  if (table && found.errors() == 0 && table->children.size() == 1) {
    set_origins(*table, property.origin);
    return std::move(table->children.front());
  }
  if (!is_compound) return sim::Node::make_text(text, property.origin);
  return sim::Error{R"(must be written as in TOML, such as [1, 2] or ["sword", "shield"], not )" +
                    sim::quote(text)};
}

sim::Node point_node(sim::Point point, const sim::Origin& origin) {
  sim::Node list = sim::Node::make_list(origin);
  list.children = {sim::Node::make_decimal(point.x.raw, origin),
                   sim::Node::make_decimal(point.y.raw, origin)};
  return list;
}

void set_point(sim::Node& table, const char* key, sim::Point point) {
  table.set(key, point_node(point, table.origin));
}

void set_default_name(sim::Node& table, const char* key, const Object& object) {
  if (table.find(key) == nullptr && !object.name().empty())
    table.set(key, sim::Node::make_text(trim(object.name().substr(0, 2 * sim::limits::max_name_bytes)),
                                        table.origin));
}

double length_between(sim::Point a, sim::Point b) {
  return std::hypot(static_cast<double>(a.x.wide() - b.x.raw), static_cast<double>(a.y.wide() - b.y.raw));
}

sim::Error wrong_shape(const Object& object, const std::string& wanted) {
  return {"has the shape " + sim::quote(object.shape()) + ", and must be " + wanted};
}

}  // namespace

void ObjectReader::add(const Object& object) {
  const std::string name = fold_case(trim(object.class_name().substr(0, sim::limits::max_name_bytes)));
  const bool is_spawn = name == "spawn";
  const bool is_zone = name == "zone";
  if (std::ranges::count(object_classes, name) == 0) {
    warn_of_class(object, name);
    return;
  }
  sim::Result<sim::Node> table = read_properties(object);
  sim::Result<> placed;
  std::vector<sim::Node>* list = &drawing_->deployment_zones;
  if (!table) {
    placed = table.error();
  } else if (is_spawn) {
    placed = place_spawn(object, *table);
    list = &drawing_->spawns;
  } else if (is_zone) {
    placed = place_zone(object, *table);
    list = &drawing_->zones;
  } else if (name == "conduct") {
    placed = place_lane(object, *table);
    list = &drawing_->lanes;
  } else {
    placed = place_rectangle(object, *table);
  }
  if (!placed) throw Fault(object.origin(), object.title() + ", a " + name + ", " + placed.error().message);
  list->push_back(*std::move(table));
}

// Other classes are the game's own, unless they look like a slip.
void ObjectReader::warn_of_class(const Object& object, const std::string& name) const {
  static const std::vector<std::string> classes(object_classes.begin(), object_classes.end());
  sim::Diagnostics& diagnostics = *reading_->diagnostics;
  if (name.empty()) {
    if (std::ranges::count(classes, fold_case(object.name().substr(0, sim::limits::max_name_bytes))) > 0)
      diagnostics.warn(
          object.origin(),
          object.title() + " is left out, since it has no class; set its Class as well as its Name");
  } else if (reading_->palette->find(name)) {
    diagnostics.warn(object.origin(), object.title() + " has the class " + sim::quote(name) +
                                          ", but only a tile layer gives cells their terrain");
  } else if (const std::string guess = diagnostics.guess(name, classes); !guess.empty()) {
    diagnostics.warn(object.origin(),
                     object.title() + " is left out, since its class is " + sim::quote(name) + guess);
  }
}

sim::Result<sim::Node> ObjectReader::read_properties(const Object& object) {
  sim::Node table = sim::Node::make_table(object.origin());
  // Each use of a template copies its properties, so the size of the files does not bound them.
  property_bytes_ += object.parts();
  for (const auto& [written, property] : object.properties()) {
    property_bytes_ += written.size() + property->text("value").size();
    if (property_bytes_ > limits::max_file_bytes) break;
    const std::string key = trim(written);
    // A class in Tiled shows every member, and one that is left blank is not meant.
    if (key == "terrain" || (property->children.empty() && property->text("value").empty())) continue;
    if (key == "at" || key == "from" || key == "to" || key == "follow")
      return sim::Error{"cannot have the property " + sim::quote(key) +
                        ", since its place on the map gives that"};
    sim::Result<sim::Node> value = value_of(key, *property);
    if (!value) return sim::Error{"has a property " + sim::quote(key) + " that " + value.error().message};
    table.set(key, *std::move(value));
  }
  if (property_bytes_ <= limits::max_file_bytes) return table;
  return sim::Error{"takes the properties of all objects past their limit of " +
                    std::to_string(limits::max_file_bytes) + " bytes"};
}

sim::Result<> ObjectReader::place_spawn(const Object& object, sim::Node& table) const {
  if (object.shape().starts_with("poly"))
    return wrong_shape(object, "a point, a tile, a rectangle or an ellipse");
  set_default_name(table, "unit", object);
  set_point(table, "at", object.standing_place(*projection_));
  return {};
}

sim::Result<> ObjectReader::place_zone(const Object& object, sim::Node& table) const {
  set_default_name(table, "name", object);
  const std::string_view shape = object.shape();
  const bool has_radius = table.find("radius") != nullptr;
  if (shape != "ellipse" && (shape != "point" || !has_radius)) {
    if (shape == "rectangle" || shape == "tile") return place_rectangle(object, table);
    return wrong_shape(object, "a rectangle, a circle, or a point with a 'radius'");
  }
  const sim::Point centre = object.position(0.5, 0.5, *projection_);
  set_point(table, "at", centre);
  if (has_radius) return {};
  const double across = length_between(centre, object.position(1, 0.5, *projection_));
  const double down = length_between(centre, object.position(0.5, 1, *projection_));
  // A circle that is drawn by hand is seldom exact.
  if (std::abs(across - down) > std::max(across, down) / 10) {
    return sim::Error{"is an ellipse of " + sim::thousandths_text(std::llround(2 * across)) + " by " +
                      sim::thousandths_text(std::llround(2 * down)) +
                      " in the battle; make it a circle, or give it a 'radius'"};
  }
  table.set("radius", sim::Node::make_decimal(std::llround((across + down) / 2), table.origin));
  return {};
}

sim::Result<> ObjectReader::place_lane(const Object& object, sim::Node& table) {
  // A corner takes about this much memory, and each use of a template copies its corners.
  constexpr std::size_t bytes_a_corner = 512;
  if (object.shape() != "polyline") return wrong_shape(object, "a polyline");
  table.key = trim(object.name().substr(0, 2 * sim::limits::max_name_bytes));
  if (table.key.empty()) return sim::Error{"needs a Name, by which a spawn's 'conduct' can name it"};
  sim::Node& corners = table.set("follow", sim::Node::make_list(table.origin));
  for (const sim::Point corner : object.corners(*projection_))
    corners.children.push_back(point_node(corner, table.origin));
  property_bytes_ += bytes_a_corner * corners.children.size();
  return {};
}

sim::Result<> ObjectReader::place_rectangle(const Object& object, sim::Node& table) const {
  if (object.shape() != "rectangle" && object.shape() != "tile") return wrong_shape(object, "a rectangle");
  const sim::Point from = object.position(0, 0, *projection_);
  const sim::Point beside = object.position(1, 0, *projection_);
  if (std::min(std::abs(from.x.wide() - beside.x.raw), std::abs(from.y.wide() - beside.y.raw)) > 1)
    return sim::Error{"lies at an angle to the grid; set its Rotation to 0"};
  set_point(table, "from", from);
  set_point(table, "to", object.position(1, 1, *projection_));
  return {};
}

}  // namespace phalanx::content::maps
