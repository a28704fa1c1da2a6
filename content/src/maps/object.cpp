#include "maps/object.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include "phalanx/sim/limits.hpp"

namespace phalanx::content::maps {

Object::Object(const Element& own, const Template* from, const Tilesets& tilesets, Pixels layer_offset)
    : own_(&own), base_(from != nullptr ? from->object : nullptr), layer_offset_(layer_offset) {
  const Element& holder = holder_of("gid");
  const auto id = static_cast<std::uint32_t>(holder.integer("gid"));
  if (id != 0) tile_ = (from != nullptr && &holder == base_ ? from->tilesets : tilesets).find(id);
}

const Element& Object::holder_of(std::string_view attribute) const {
  return base_ == nullptr || own_->attributes.contains(attribute) ? *own_ : *base_;
}

std::string Object::title() const {
  const std::string id =
      own_->text("id").empty() ? "this object" : "object " + std::to_string(own_->integer("id"));
  return name().empty() ? id : id + " (" + sim::quote(name()) + ")";
}

const std::string& Object::class_name() const {
  for (const Element* each : {own_, base_, tile_.element}) {
    if (each != nullptr && !each->class_name().empty()) return each->class_name();
  }
  return own_->class_name();
}

std::string_view Object::shape() const {
  if (tile_.set != nullptr) return "tile";
  for (const Element* each : {own_, base_}) {
    for (const std::string_view shape : {"point", "ellipse", "polygon", "polyline", "capsule", "text"}) {
      if (each != nullptr && each->is(shape)) return shape;
    }
  }
  // Before Tiled had points, a click made a rectangle with no size.
  return holder_of("width").number("width") == 0 && holder_of("height").number("height") == 0 ? "point"
                                                                                              : "rectangle";
}

std::map<std::string_view, const Element*> Object::properties() const {
  std::map<std::string_view, const Element*> all;
  for (const Element* each : {own_, base_, tile_.element}) {
    if (each == nullptr) continue;
    for (const Element& property : each->children) {
      if (property.tag == "property") all.emplace(property.text("name"), &property);
    }
  }
  return all;
}

std::size_t Object::parts() const {
  std::size_t count = 0;
  for (const Element* each : {own_, base_, tile_.element})
    count += each != nullptr ? each->children.size() : 0;
  return count;
}

Pixels Object::size(const Projection& projection) const {
  const Pixels given{holder_of("width").number("width"), holder_of("height").number("height")};
  if (tile_.set == nullptr || given.x != 0 || given.y != 0) return given;
  const Element& set = *tile_.set->element;
  return {set.number("tilewidth", projection.tile().x), set.number("tileheight", projection.tile().y)};
}

/// The point of its bounding box that its x and y give.
Pixels Object::anchor(const Projection& projection) const {
  if (tile_.set == nullptr) return {};
  const std::string& alignment = tile_.set->element->text("objectalignment");
  if (alignment.empty() || alignment == "unspecified") return {projection.is_isometric() ? 0.5 : 0, 1};
  Pixels anchor{0.5, 0.5};
  if (alignment.starts_with("top")) anchor.y = 0;
  if (alignment.starts_with("bottom")) anchor.y = 1;
  if (alignment.ends_with("left")) anchor.x = 0;
  if (alignment.ends_with("right")) anchor.x = 1;
  return anchor;
}

sim::Point Object::position(double across, double down, const Projection& projection) const {
  const Pixels extent = size(projection);
  const Pixels from = anchor(projection);
  Pixels offset{(across - from.x) * extent.x, (down - from.y) * extent.y};
  if (tile_.set == nullptr) offset = projection.to_screen(offset);
  return offset_by(offset, projection);
}

sim::Point Object::offset_by(Pixels offset, const Projection& projection) const {
  const double angle = holder_of("rotation").number("rotation") * std::numbers::pi / 180;
  const Pixels turned{offset.x * std::cos(angle) - offset.y * std::sin(angle),
                      offset.x * std::sin(angle) + offset.y * std::cos(angle)};
  return projection.position(Pixels{own_->number("x"), own_->number("y")} +
                             projection.from_screen(turned + layer_offset_));
}

std::vector<sim::Point> Object::corners(const Projection& projection) const {
  std::vector<sim::Point> points;
  const auto add = [&](const Element& corner) {
    if (points.size() == sim::limits::max_list_entries)
      throw Fault(origin(), title() + " has more than " + std::to_string(points.size()) +
                                " corners, which is the limit");
    points.push_back(offset_by(projection.to_screen({corner.number("x"), corner.number("y")}), projection));
  };
  // The JSON has an element for each corner, and the XML one for all of them.
  for (const Element& part : (base_ == nullptr || own_->is("polyline") ? own_ : base_)->children) {
    if (part.tag != "polyline") continue;
    if (part.attributes.contains("x")) add(part);
    std::istringstream pairs(part.text("points"));
    for (std::string pair; pairs >> pair;) {
      const std::size_t comma = pair.find(',');
      if (comma == std::string::npos)
        throw Fault(part.origin, "a corner must be 'x,y', not " + sim::quote(pair));
      add({"corner", part.origin, {{"x", pair.substr(0, comma)}, {"y", pair.substr(comma + 1)}}});
    }
  }
  return points;
}

sim::Point Object::standing_place(const Projection& projection) const {
  const double height = size(projection).y;
  const bool is_figure = tile_.set != nullptr && height > projection.tile().y;
  return position(0.5, is_figure ? 1 - projection.tile().y / 2 / height : 0.5, projection);
}

}  // namespace phalanx::content::maps
