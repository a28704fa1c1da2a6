#pragma once

#include <deque>
#include <vector>

#include "canvas.hpp"
#include "scene.hpp"

namespace phalanx::sample {

/// Lists the teams side by side, each with as many of its units as fit.
void draw_teams(Canvas& canvas, Box box, const std::vector<UnitView>& figures,
                const client::Session& session);
/// This takes the teams' place while they deploy.
void draw_roster(Canvas& canvas, Box box, const client::Deploying& deploying,
                 const std::vector<UnitView>& figures, const sim::Catalog& catalog);
void draw_news(Canvas& canvas, Box box, const std::deque<LogLine>& news);

}  // namespace phalanx::sample
