#pragma once

#include <string>

#include "schema/outline.hpp"

namespace phalanx::content::schema {

/// The outline as a JSON Schema. `own_attributes` are the game's, and null if they are not known.
std::string to_json_schema(const Outline& outline, const Words* own_attributes);

}  // namespace phalanx::content::schema
