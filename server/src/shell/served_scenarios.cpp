#include "shell/served_scenarios.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "match/spec_note.hpp"
#include "phalanx/proto/convert.hpp"

namespace phalanx::server {
namespace {

/// This length leaves room for a number.
constexpr std::size_t longest_id_stem = 56;

/// A name in another script, or one that is too long, leaves little in an id, so its hash stands in.
std::string id_stem(const std::string& name) {
  std::string stem = name;
  const std::size_t foreign = std::erase_if(stem, [](unsigned char letter) { return letter > '~'; });
  if (foreign > 0 || stem.size() > longest_id_stem) {
    const std::string hash = "_" + sim::hash_text(sim::hash_bytes(name));
    stem = stem.substr(0, longest_id_stem - hash.size()) + hash;
  }
  std::ranges::replace_if(
      stem, [](char letter) { return !is_valid_match_id(std::string{'a', letter}); }, '_');
  return is_valid_match_id(stem) ? stem : "m" + stem;
}

bool is_numbered_after(std::string_view id, const std::string& stem) {
  return id.size() > stem.size() + 1 && id.starts_with(stem + "-") &&
         id.find_first_not_of("0123456789", stem.size() + 1) == std::string_view::npos;
}

/// This covers only what a scenario's files say, so that it outlasts an upgrade and a change of settings.
std::uint64_t scenario_fingerprint(const v1::SpecNote& note) {
  v1::SpecNote kept;
  kept.set_scenario(note.scenario());
  kept.set_rules(note.rules());
  kept.set_setup(note.setup());
  kept.set_seed(note.seed());
  *kept.mutable_team_seeds() = note.team_seeds();
  kept.set_last_tick(note.last_tick());
  *kept.mutable_script() = note.script();
  kept.set_player_commands(note.player_commands());
  if (note.has_deployment()) *kept.mutable_deployment() = note.deployment();
  return sim::hash_bytes(kept.SerializeAsString());
}

/// The computer's deployment changes the set-up that is noted, and the first release noted no fingerprint.
bool was_made_from(const v1::SpecNote& note, std::uint64_t fingerprint) {
  return note.fingerprint() == fingerprint || scenario_fingerprint(note) == fingerprint;
}

struct EarlierMatches {
  /// This is the scenario's match, if it has one.
  std::optional<std::string> unfinished;
  /// These were begun with another version of the scenario, and can go on.
  std::vector<std::string> outdated;
  /// These are left for another build.
  std::vector<std::string> unrunnable;
};

/// `reserved` are the ids that belong to the other scenarios.
EarlierMatches find_earlier_matches(const MatchSpec& spec, const std::vector<std::string>& live,
                                    const std::set<std::string>& reserved, const MatchStore& store,
                                    const ServerOptions& options) {
  const std::string& name = spec.scenario.name;
  const std::string stem = id_stem(name);
  EarlierMatches found;
  for (const std::string& id : live) {
    const bool has_its_id = id == stem || is_numbered_after(id, stem);
    if (reserved.contains(id) || (!has_its_id && stem == name)) continue;
    v1::MatchNote note;
    // A recording that cannot be read is left to the takeover, which says what is wrong with it.
    const bool is_known =
        note.ParseFromString(store.glance_at(id).first_note.value_or("")) && note.has_spec();
    const bool has_its_name = is_known && note.spec().scenario() == name;
    // The first release made other ids of such names, and gave only a backend's matches a fingerprint.
    if (!has_its_id && (!has_its_name || note.spec().fingerprint() != 0)) continue;
    if (is_known && !has_its_name) continue;
    if (store.needs_other_build(id, options.registry, options.limits)) {
      found.unrunnable.push_back(id);
    } else if (!is_known || was_made_from(note.spec(), spec.fingerprint)) {
      found.unfinished = found.unfinished.value_or(id);
    } else {
      found.outdated.push_back(id);
    }
  }
  return found;
}

sim::Result<std::string> begin_match(const std::string& stem, MatchSpec spec,
                                     const std::set<std::string>& reserved, const MatchStore& store,
                                     MatchRegistry& matches, MatchCreator& creator) {
  for (int number = 1;; ++number) {
    const std::string id = number == 1 ? stem : fmt::format("{}-{}", stem, number);
    if (reserved.contains(id) || store.has_recording(id) || store.has_marker(id)) continue;
    if (store.has_result_file(id) || matches.claim(id)) continue;
    spec.id = id;
    const CreateOutcome creation = creator.create(std::move(spec), Requester::command_line);
    if (creation.kind == CreateOutcome::Kind::created) return id;
    return sim::Error{"match " + sim::quote(id) + ": " + creation.message};
  }
}

}  // namespace

bool is_kept_for(const std::string& id, const std::string& scenario) {
  return id == scenario || id == id_stem(scenario) || is_numbered_after(id, id_stem(scenario));
}

sim::Result<ServedScenarios> serve_scenarios(std::vector<content::Scenario> scenarios,
                                             const ServerOptions& options, MatchStore& store,
                                             MatchRegistry& matches, MatchCreator& creator,
                                             Resumer& resumer) {
  std::vector<std::string> live;
  if (options.resumes) {
    auto listed = store.unfinished();
    if (!listed) return listed.error();
    live = *std::move(listed);
  }
  resumer.expect(live);

  std::set<std::string> reserved;
  for (const content::Scenario& scenario : scenarios) {
    if (!reserved.insert(scenario.name).second) {
      return sim::Error{"two matches are called " + sim::quote(scenario.name)};
    }
  }
  ServedScenarios served;
  for (content::Scenario& scenario : scenarios) {
    const std::string name = scenario.name;
    const std::string stem = id_stem(name);
    reserved.erase(name);
    MatchSpec spec{.scenario = std::move(scenario)};
    spec.fingerprint = scenario_fingerprint(note_of(spec));
    spec.policy = options.policy;
    const EarlierMatches earlier = find_earlier_matches(spec, live, reserved, store, options);
    spec.id = earlier.unfinished.value_or("");
    if (const auto end = options.foregone.find(name); end != options.foregone.end()) {
      spec.foregone = end->second;
      spec.policy.wait_for_clients = spec.policy.wait_for_clients.value_or(1);
      spec.policy.abandon_after = spec.policy.turn_time = spec.policy.stand_in_after = {};
    }
    if (earlier.unfinished) resumer.fall_back_on(spec);
    const sim::Result<std::string> id =
        earlier.unfinished ? *earlier.unfinished
                           : begin_match(stem, std::move(spec), reserved, store, matches, creator);
    if (!id) return id.error();
    reserved.insert({name, *id});
    served.names.emplace(proto::valid_utf8(name), *id);
    for (const std::string& old : earlier.unrunnable) {
      served.warnings[old] =
          fmt::format("this build cannot run it, so new players of the scenario {} get the match {}",
                      sim::quote(name), sim::quote(*id));
    }
    for (const std::string& old : earlier.outdated) {
      served.warnings[old] = fmt::format(
          "the scenario {} has changed since this match began. This match keeps the old version, for the "
          "players who are in it; new players get the match {}",
          sim::quote(name), sim::quote(*id));
    }
  }
  return served;
}

}  // namespace phalanx::server
