#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "maps/projection.hpp"
#include "maps/tilesets.hpp"

namespace phalanx::content::maps {

/// An object of a Tiled map, with what it inherits from its template and from its tile.
class Object {
 public:
  /// `layer_offset` is in pixels of the screen.
  Object(const Element& own, const Template* from, const Tilesets& tilesets, Pixels layer_offset);

  [[nodiscard]] const sim::Origin& origin() const { return own_->origin; }
  /// "object 12 ('gate')".
  [[nodiscard]] std::string title() const;
  [[nodiscard]] const std::string& name() const { return holder_of("name").text("name"); }
  [[nodiscard]] const std::string& class_name() const;
  /// One of "tile", "point", "rectangle", "ellipse", "polygon", "polyline", "capsule" and "text".
  [[nodiscard]] std::string_view shape() const;
  /// By name. Its own take the place of its template's, and those of its tile's.
  [[nodiscard]] std::map<std::string_view, const Element*> properties() const;
  /// How many children it has, with those that it inherits.
  [[nodiscard]] std::size_t parts() const;
  /// A point of its bounding box, from [0, 0] at the top left corner to [1, 1].
  [[nodiscard]] sim::Point position(double across, double down, const Projection& projection) const;
  /// Its middle. A tile that is taller than a cell is a figure, and stands on the cell at its feet.
  [[nodiscard]] sim::Point standing_place(const Projection& projection) const;
  /// The corners of a polyline, in the order in which they were drawn.
  [[nodiscard]] std::vector<sim::Point> corners(const Projection& projection) const;

 private:
  /// The point at an offset on the screen from its own x and y, before its rotation.
  [[nodiscard]] sim::Point offset_by(Pixels offset, const Projection& projection) const;
  [[nodiscard]] const Element& holder_of(std::string_view attribute) const;
  [[nodiscard]] Pixels size(const Projection& projection) const;
  [[nodiscard]] Pixels anchor(const Projection& projection) const;

  const Element* own_;
  /// Its template's object, or null.
  const Element* base_;
  Tile tile_;
  Pixels layer_offset_;
};

}  // namespace phalanx::content::maps
