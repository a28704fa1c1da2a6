#include <fmt/format.h>

#include <iostream>
#include <map>
#include <memory>

#include "console.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/proto/match_meta.hpp"
#include "recording_file.hpp"
#include "replay/narrator.hpp"
#include "replay/subcommands.hpp"
#include "report_table.hpp"
#include "seat_totals.hpp"
#include "unit_columns.hpp"

namespace phalanx::tools {
namespace {

ReportTable team_totals(const sim::State& state) {
  struct Totals {
    std::int64_t units = 0;
    std::int64_t alive = 0;
    std::int64_t hp = 0;
    std::int64_t dealt = 0;
  };
  std::map<sim::Cell, Totals> teams;
  for_each_born(state, [&](sim::Cell team, sim::Cell /*seat*/, std::int64_t units, std::int64_t dealt) {
    teams[team].units += units;
    teams[team].dealt += dealt;
  });
  const NamedColumn living = sides_in(state);
  const NamedColumn flags(state, "units", "flags");
  const NamedColumn hp(state, "units", "base.hp");
  for (std::size_t row = 0; row < living.rows(); ++row) {
    if (has_flag(flags[row], sim::UnitFlag::prop)) continue;
    ++teams[living[row]].alive;
    teams[living[row]].hp += hp[row];
  }
  ReportTable table{"Teams at the end", {{"team"}, {"units"}, {"alive"}, {"hp"}, {"dealt"}}};
  for (const auto& [team, sums] : teams)
    table.rows.push_back({team, sums.units, sums.alive, amount_json(sums.hp), amount_json(sums.dealt)});
  return table;
}

proto::MatchMeta meta_of(const RecordingFile& recording) {
  proto::FileSource source = open_recording(recording.file());
  return proto::read_match_meta(source);
}

Json recording_facts(const RecordingFile& recording) {
  const proto::MatchMeta meta = meta_of(recording);
  Json seats = table_json(seat_totals(recording->state()));
  for (Json& seat : seats) {
    const auto given = meta.seats.find(seat["seat"].get<sim::SeatId>());
    if (given != meta.seats.end()) seat["meta"] = document_json(given->second);
  }
  const proto::RecordingHeader& header = recording.header();
  const std::optional<proto::RecordedEnding>& ending = recording.ending();
  const bool has_winner = ending && ending->outcome.winner != sim::Team::none;
  return {{"name", header.name},
          {"ticks", recording->tick().count},
          {"tick_rate", header.catalog.tick_rate},
          {"hash", sim::hash_text(recording->hash())},
          {"complete", !recording.is_cut()},
          {"winner", has_winner ? Json(number(ending->outcome.winner)) : Json()},
          {"reason", ending ? Json(ending->reason) : Json()},
          {"seed", std::to_string(header.seed)},
          {"revision", header.revision},
          {"rules_hash", sim::hash_text(header.rules_hash)},
          {"needs", header.needs},
          {"effects", NamedColumn(recording->state(), "clock", "last_uid")[0]},
          {"bytes", recording.bytes()},
          {"teams", table_json(team_totals(recording->state()))},
          {"seats", seats},
          {"meta", document_json(meta.match)}};
}

void print_recording_facts(const RecordingFile& recording) {
  const proto::RecordingHeader& header = recording.header();
  const auto say = [](std::string_view label, const std::string& text) {
    std::cout << fmt::format("{:<9}{}\n", label, content::printable(text));
  };
  const std::optional<proto::RecordedEnding>& ending = recording.ending();
  const Narrator narrator(header.catalog, recording->state());
  say("Match", header.name);
  const proto::MatchMeta meta = meta_of(recording);
  if (!meta.match.children.empty()) say("Meta", json_line(document_json(meta.match)));
  for (const auto& [seat, table] : meta.seats)
    say(fmt::format("Seat {}", number(seat)), json_line(document_json(table)));
  say("Result", ending ? ending_in_words(*ending) : "none: it is cut off, or still being written");
  say("End", narrator.moment(recording->tick()) + ", hash " + sim::hash_text(recording->hash()));
  say("Seed", std::to_string(header.seed));
  say("Rules",
      fmt::format(
          "{}, simulation revision {}{}", sim::hash_text(header.rules_hash), header.revision,
          header.revision == sim::revision ? "" : fmt::format(" (this build has {})", sim::revision)));
  for (const Json& seat : seats_json(recording->state())) {
    if (seat["conceded"].get<bool>()) say("Conceded", narrator.seat(seat["seat"].get<sim::SeatId>()));
  }
  if (!header.needs.empty()) say("Needs", fmt::to_string(fmt::join(header.needs, ", ")));
  say("Effects", count_of(NamedColumn(recording->state(), "clock", "last_uid")[0], "instance"));
  say("File", count_of(recording.bytes(), "byte"));
  std::cout << table_text(team_totals(recording->state())) << table_text(seat_totals(recording->state()));
}

}  // namespace

void add_replay_info(Program& program, CLI::App& replay) {
  const auto file = std::make_shared<std::string>();
  CLI::App* info = replay.add_subcommand("info", "Give a recording's result and totals without playing it");
  info->add_option("FILE", *file, "The recording")->required();
  const CLI::Option* json = info->add_flag("--json")->description("Print one JSON object");
  info->callback([&program, file, json] {
    RecordingFile recording(*file, *program.registry);
    recording.seek_end();
    if (*json) {
      print_json_object(recording_facts(recording));
    } else {
      print_recording_facts(recording);
    }
  });
}

}  // namespace phalanx::tools
