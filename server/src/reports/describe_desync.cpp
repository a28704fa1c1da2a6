#include <nlohmann/json.hpp>

#include <algorithm>
#include <exception>

#include "match/played_view.hpp"
#include "phalanx/server/match.hpp"

namespace phalanx::server {
namespace {

using ReportJson = nlohmann::ordered_json;

constexpr std::int32_t ticks_around_a_desync = 8;
constexpr std::size_t max_commands_on_each_side = 256;

ReportJson cell_or_null(std::optional<sim::Cell> cell) { return cell ? ReportJson(*cell) : ReportJson(); }

/// Gives the cell as the recording has it, since a client may claim anything of the server.
std::optional<sim::Cell> recorded_cell(const sim::State& state, const sim::Difference& cell) {
  const sim::Table* table = state.find(cell.table);
  if (table == nullptr || cell.key.size() != table->schema().key_columns) return std::nullopt;
  const std::optional<std::size_t> column = table->find_column(cell.column);
  const auto [first, last] = table->find_rows(cell.key);
  if (!column || first == last) return std::nullopt;
  return table->column(*column)[first];
}

ReportJson describe_cells(const DesyncJob& job, const sim::State& state) {
  ReportJson cells = ReportJson::array();
  for (const sim::Difference& cell : job.cells) {
    cells.push_back({{"table", cell.table},
                     {"row", cell.key},
                     {"column", cell.column},
                     {"client", cell_or_null(cell.ours)},
                     {"server", cell_or_null(cell.theirs)},
                     {"recorded", cell_or_null(recorded_cell(state, cell))}});
  }
  return cells;
}

template <std::size_t Size, class Enum>
std::string_view name_among(const std::array<std::string_view, Size>& names, Enum value) {
  return sim::index(value) < Size ? names.at(sim::index(value)) : "unknown";
}

void add_commands_of(const proto::Playback& playback, std::vector<ReportJson>& commands) {
  for (const proto::RecordedCommand& recorded : playback.commands()) {
    const sim::Command& command = recorded.command;
    ReportJson arguments = ReportJson::array();
    for (const sim::Fixed argument : command.arguments) arguments.push_back(argument.raw);
    commands.push_back({{"tick", playback.tick().count},
                        {"seat", recorded.origin.seat},
                        {"sequence", recorded.origin.sequence},
                        {"kind", name_among(sim::command_kind_names, command.kind)},
                        {"unit", number(command.unit)},
                        {"group_size", command.units.size()},
                        {"queue", command.queue},
                        {"target", number(command.target)},
                        {"subject", command.subject},
                        {"x", command.point.x.raw},
                        {"y", command.point.y.raw},
                        {"arguments", arguments},
                        {"verdict", name_among(sim::verdict_names, recorded.verdict)}});
  }
}

sim::Result<std::string> write_report(const DesyncJob& job, proto::Playback& playback) {
  std::vector<ReportJson> commands;
  if (!playback.seek({std::max(job.tick.count - ticks_around_a_desync, 0)})) return fault_of(playback);
  add_commands_of(playback, commands);
  while (playback.tick() < job.tick) {
    if (!playback.step()) return fault_of(playback);
    add_commands_of(playback, commands);
  }
  const auto kept_before = static_cast<std::ptrdiff_t>(std::min(commands.size(), max_commands_on_each_side));
  commands.erase(commands.begin(), commands.end() - kept_before);

  const PlayedView seen(playback, job.view);
  ReportJson report{{"match", playback.header()->name},
                    {"number", job.number},
                    {"tick", job.tick.count},
                    {"hash", sim::hash_text(seen.hash())},
                    {"team", job.team == sim::Team::none ? ReportJson() : ReportJson(number(job.team))},
                    {"seat", job.seat == sim::SeatId::none ? ReportJson() : ReportJson(number(job.seat))},
                    {"mode", job.lockstep ? "lockstep" : "mirror"},
                    {"build", job.build},
                    {"revision", playback.header()->revision},
                    {"rules_hash", sim::hash_text(playback.header()->rules_hash)},
                    {"cells", describe_cells(job, seen.state())}};
  if (job.view != sim::Team::none) report["view"] = number(job.view);

  // A running match's recording may stop anywhere after the bad tick.
  while (playback.tick() < job.tick + ticks_around_a_desync && playback.step()) {
    add_commands_of(playback, commands);
  }
  commands.resize(std::min(commands.size(), kept_before + max_commands_on_each_side));
  report["commands"] = commands;
  return report.dump(2, ' ', true, ReportJson::error_handler_t::replace) + "\n";
}

}  // namespace

sim::Result<std::string> describe_desync(const DesyncJob& job, proto::Source& recording) {
  try {
    proto::Playback playback(recording);
    return write_report(job, playback);
  } catch (const std::exception& error) {
    return sim::Error{error.what()};
  }
}

}  // namespace phalanx::server
