#pragma once

#include <vector>

#include "canvas.hpp"
#include "scene.hpp"

namespace phalanx::sample {

/// These make an open field's extent take in the figures, or the zone that a seat deploys in.
void widen(Extent& extent, const std::vector<UnitView>& figures);
void widen(Extent& extent, const client::Deploying& deploying);

void draw_open_field(Canvas& canvas, Box box, const Extent& extent, const client::Session& session,
                     const std::vector<UnitView>& figures);
/// The map's legend goes on the row below the box.
void draw_map(Canvas& canvas, Box box, const client::Session& session, const std::vector<UnitView>& figures);

}  // namespace phalanx::sample
