#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <memory>

#include "phalanx/content/printable.hpp"
#include "phalanx/proto/seat_messages.hpp"
#include "phalanx/sim/limits.hpp"
#include "recording_file.hpp"
#include "replay/narrator.hpp"
#include "replay/subcommands.hpp"
#include "report_table.hpp"
#include "trace_fog.hpp"

namespace phalanx::tools {
namespace {

/// What a seat said is listed with the events, under this kind.
constexpr std::string_view said_kind = "said";

struct ExportOptions {
  std::string file;
  bool csv = false;
  std::int32_t team = 0;
  std::int32_t from = 0;
  std::int32_t to = sim::limits::max_ticks;
  std::vector<std::int32_t> units;
  std::vector<std::string> kinds;

  [[nodiscard]] bool wants_messages() const {
    return units.empty() && (kinds.empty() || std::ranges::count(kinds, said_kind) > 0);
  }

  [[nodiscard]] bool wants(const sim::Event& event) const {
    const auto is_party = [&](std::int32_t unit) {
      return unit == number(event.source) || unit == number(event.target);
    };
    return (units.empty() || std::ranges::any_of(units, is_party)) &&
           (kinds.empty() ||
            std::ranges::count(kinds, name_at(sim::event_kind_names, number(event.kind))) > 0);
  }
};

constexpr std::array export_columns{
    "tick",     "kind",    "source",   "source_type", "target",     "target_type", "amount",  "type",
    "raw",      "reacted", "absorbed", "effect",      "effect_uid", "cause",       "ability", "attribute",
    "stacks",   "result",  "reason",   "team",        "limit",      "way",         "command", "item",
    "x",        "y",       "seat",     "motive",      "score",      "gain",        "danger",  "next_best",
    "override", "to_all",  "text",     "hex",         "side",       "radius",      "taken"};

/// A spreadsheet runs text that begins like a formula, unless an apostrophe comes first.
std::string spreadsheet_cell(const Json& value) {
  if (!value.is_string()) return cell_in_words(value, ReportTable::Style::exact);
  std::string text = content::printable(value.get<std::string>());
  if (text.find_first_of("=+-@") == text.find_first_not_of(' ') && !text.empty()) text.insert(0, "'");
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

Json exported_json(const RecordingFile& recording, const sim::Event& event, const Narrator& narrator) {
  Json json{{"tick", recording->tick().count}};
  json.update(viewed_event_json(recording.catalog(), recording.viewpoint(), event));
  if (narrator.knows(event.source)) json["source_type"] = narrator.type_of(event.source);
  if (narrator.knows(event.target)) json["target_type"] = narrator.type_of(event.target);
  return json;
}

/// It has the members that every event has, so that a reader of the log needs no second form.
Json message_json(const proto::SeatMessage& message) {
  std::string hex;
  for (const char byte : message.payload) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return {{"tick", message.tick.count},
          {"kind", said_kind},
          {"source", 0},
          {"target", 0},
          {"seat", number(message.seat)},
          {"to_all", message.to_all},
          {"text", content::printable(message.payload)},
          {"hex", hex},
          {"effect", nullptr},
          {"effect_uid", 0},
          {"cause", "none"}};
}

std::vector<proto::SeatMessage> wanted_messages(const ExportOptions& options) {
  if (!options.wants_messages()) return {};
  proto::FileSource source = open_recording(options.file);
  std::vector<proto::SeatMessage> messages = proto::read_seat_messages(source);
  std::ranges::stable_sort(messages, {}, &proto::SeatMessage::tick);
  return messages;
}

template <class Cell>
std::string spreadsheet_row(const ExportOptions& options, Cell cell) {
  std::string row;
  for (const char* column : export_columns) row += cell(column) + ",";
  if (options.team != 0) {
    for (const char* column : {"true_source", "true_target", "true_effect_uid"}) row += cell(column) + ",";
  }
  return row.replace(row.size() - 1, 1, "\r\n");
}

Exit export_events(const ExportOptions& options, const sim::Registry& registry) {
  if (options.from > options.to) throw Failure(Exit::bad_input, "--from is after --to");
  RecordingFile recording(options.file, registry, {options.from});
  recording.require_events();
  recording.look_as(options.team);
  // Without the byte-order mark, Excel garbles names in other scripts.
  if (options.csv)
    std::cout << "\xef\xbb\xbf" << spreadsheet_row(options, [](std::string column) { return column; });
  const auto print = [&](const Json& fields) {
    const auto cell = [&](const char* column) { return spreadsheet_cell(fields.value(column, Json())); };
    std::cout << (options.csv ? spreadsheet_row(options, cell) : json_line(fields) + "\n");
  };
  const std::vector<proto::SeatMessage> messages = wanted_messages(options);
  do {
    const Narrator narrator(recording.catalog(), recording->state());
    for (const sim::Event& event : recording->events()) {
      if (options.wants(event)) print(exported_json(recording, event, narrator));
    }
    for (const proto::SeatMessage& message :
         std::ranges::equal_range(messages, recording->tick(), {}, &proto::SeatMessage::tick)) {
      if (recording->hears(message)) print(message_json(message));
    }
  } while (std::cout && recording->tick().count < options.to && recording.step());
  return Exit::fine;
}

}  // namespace

void add_replay_events(Program& program, CLI::App& replay) {
  const auto options = std::make_shared<ExportOptions>();
  const CLI::Validator a_tick = whole_number(0, sim::limits::max_ticks);
  CLI::App* events = replay.add_subcommand("events", "Print the combat log as JSON Lines or CSV");
  events->add_option("FILE", options->file, "The recording")->required();
  events->add_flag("--csv", options->csv, "For a spreadsheet");
  add_team_option(*events, options->team);
  events->add_option("--from", options->from, "The first tick")->transform(a_tick);
  events->add_option("--to", options->to, "The last tick")->transform(a_tick);
  events->add_option("--unit", options->units, "Only events from or to these units, such as 1,5")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(whole_number(1, std::numeric_limits<std::int32_t>::max()));
  std::vector<std::string> kinds(sim::event_kind_names.begin(), sim::event_kind_names.end());
  kinds.emplace_back(said_kind);
  events->add_option("--kind", options->kinds, "Only these kinds, such as damage,death")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(kinds));
  events->callback([&program, options] { program.exit = export_events(*options, *program.registry); });
}

}  // namespace phalanx::tools
