#pragma once

#include "maps/object.hpp"

namespace phalanx::content::maps {

/// Adds a spawn, a zone, a deployment zone or a lane to the drawing, and throws a Fault at one that cannot be
/// used.
class ObjectReader {
 public:
  ObjectReader(const Projection& projection, const Reading& reading, Drawing& drawing)
      : projection_(&projection), reading_(&reading), drawing_(&drawing) {}

  void add(const Object& object);

 private:
  void warn_of_class(const Object& object, const std::string& name) const;
  sim::Result<sim::Node> read_properties(const Object& object);
  [[nodiscard]] sim::Result<> place_spawn(const Object& object, sim::Node& table) const;
  [[nodiscard]] sim::Result<> place_zone(const Object& object, sim::Node& table) const;
  [[nodiscard]] sim::Result<> place_rectangle(const Object& object, sim::Node& table) const;
  [[nodiscard]] sim::Result<> place_lane(const Object& object, sim::Node& table);

  const Projection* projection_;
  const Reading* reading_;
  Drawing* drawing_;
  std::size_t property_bytes_ = 0;
};

}  // namespace phalanx::content::maps
