#pragma once

#include <cstddef>
#include <cstdint>

/// Every bound on content and on a battle. docs/limits.md says what happens at each.
namespace phalanx::sim::limits {

// Checked when files are loaded.
inline constexpr std::int32_t max_value = 2'000'000;
inline constexpr std::int32_t max_position = 1'000'000;
inline constexpr std::int32_t max_ticks = 100'000'000;
inline constexpr std::int32_t max_tick_rate = 1000;
inline constexpr std::int32_t max_teams = 64;
/// The highest number of a team under fog.
inline constexpr std::int32_t max_teams_in_fog = 32;
inline constexpr std::int32_t max_seats = 256;
inline constexpr std::int32_t max_starting_units = 2'000'000;
inline constexpr std::size_t max_starting_cells = 256'000'000;
inline constexpr std::size_t max_attributes = 256;
inline constexpr std::size_t max_definitions = 10'000;
inline constexpr std::size_t max_tags = 256;
inline constexpr std::size_t max_name_bytes = 128;
inline constexpr std::size_t max_list_entries = 256;
inline constexpr std::size_t max_state_slots = 64;
inline constexpr std::size_t max_formula_bytes = 2000;
inline constexpr std::size_t max_formula_depth = 32;
inline constexpr std::size_t max_selector_depth = 4;
inline constexpr std::size_t max_document_depth = 32;
inline constexpr std::size_t max_command_arguments = 16;
/// In cells.
inline constexpr std::int32_t max_map_side = 2048;
/// The same as a distance.
inline constexpr std::int32_t max_map_length = 250'000;
inline constexpr std::size_t max_terrains = 64;
inline constexpr std::int32_t max_terrain_cost = 1000;
/// A larger body keeps only this far from walls.
inline constexpr std::int32_t max_radius_in_cells = 16;
/// Under fog no unit sees further.
inline constexpr std::int32_t max_sight_in_cells = 64;

// What would pass one of these in a battle is refused and counted.
inline constexpr std::int32_t max_reactions = 512;
inline constexpr std::int32_t max_stacks = 10'000;
inline constexpr std::int32_t max_held_instances = 16'384;
inline constexpr std::int32_t max_queued_orders = 64;
inline constexpr std::int32_t max_charges = 10'000;
inline constexpr std::int32_t max_flight_seconds = 60;
inline constexpr std::int32_t default_max_summons = 4096;
inline constexpr std::int32_t max_team_summons = 100'000;

/// How many of the dead that nothing refers to stay on the roster.
inline constexpr std::int32_t default_max_remembered = 4096;

// Paths. Work is counted in steps of a search, each of which takes some nanoseconds.
/// What a team may do in a tick. Units that find it used up wait their turn.
inline constexpr std::int64_t search_work = 6000;
inline constexpr std::int64_t search_work_per_unit = 3;
/// That grows by as much again for each fourth tick that they wait, up to this many times.
inline constexpr std::int64_t most_search_allowances = 32;
/// What all the moves of a turn may do on one tick. Further moves are refused.
inline constexpr std::int64_t turn_search_work = 50'000'000;
/// A unit with a longer way to go asks again at the last of these.
inline constexpr std::int32_t max_waypoints = 128;
inline constexpr std::int32_t max_route_number = 2'000'000'000;

// The computer. Its work is counted like a tick's, and toward it.
/// It starts on no further unit of a team once it has done this much for the team on a tick.
inline constexpr std::int64_t thinking_work = 200'000;
/// For one unit it weighs no further effect after this much.
inline constexpr std::int64_t thinking_work_for_a_unit = 50'000;
/// How many enemies a unit thinks about, and how many of its own team.
inline constexpr std::size_t units_in_mind = 8;
/// How many cells it thinks of moving to, and how long it searches for the way beyond them.
inline constexpr std::size_t cells_in_mind = 128;
inline constexpr std::int64_t thinking_search_work = 100'000;

// A battle that passes one of these ends, overloaded. Each grows with the units it began with.
inline constexpr std::int64_t tick_work = 50'000'000;
inline constexpr std::int64_t tick_work_per_unit = 2048;
inline constexpr std::int64_t rows = 500'000;
inline constexpr std::int64_t rows_per_unit = 32;
/// For units and for instances. It is far enough below the largest cell that one more tick cannot overflow
/// it.
inline constexpr std::int32_t last_safe_id = 2'000'000'000;
/// The team with most pairs of units that share a square of this width cannot win such a battle, unless they
/// are too few to have been the cause.
inline constexpr std::int32_t crowd_square = 8;
inline constexpr std::int64_t harmless_pairs = 4096;

}  // namespace phalanx::sim::limits
