#include <algorithm>
#include <set>

#include "admin/body.hpp"
#include "admin/create_request.hpp"
#include "admin/handlers.hpp"
#include "phalanx/sim/keys.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::server::handlers {
namespace {

constexpr std::int32_t max_token_lifetime_seconds = 30 * 24 * 3600;

/// What creating a match is answered with, which can be told again for as long as it runs or has a result.
struct JoinInfo {
  std::uint64_t fingerprint = 0;
  std::uint64_t rules_hash = 0;
  std::optional<std::uint64_t> seed;
  std::vector<SeatStatus> seats;
};

JoinInfo join_info_of(const MatchSpec& spec) {
  JoinInfo info{spec.fingerprint, spec.scenario.rules->hash, spec.scenario.setup.seed};
  for (const sim::SeatSetup& seat : sim::seats_of(spec.scenario.setup))
    info.seats.push_back({seat.id, seat.team, seat.player});
  return info;
}

/// A result of the first release lists no seats. Each of its teams had one, even a team with an empty army.
std::vector<SeatStatus> seat_for_each_team(const MatchResult& result, const CreateRequest& request) {
  std::set<sim::Team> teams;
  for (const UnitResult& unit : result.units) teams.insert(unit.team);
  for (const sim::Node& roster : request.rosters.value_or(sim::Node()).children) {
    if (const sim::Node* team = roster.find("team")) teams.insert(static_cast<sim::Team>(team->number));
  }
  std::vector<SeatStatus> seats;
  seats.reserve(teams.size());
  for (const sim::Team team : teams) seats.push_back({sim::SeatId{number(team)}, team});
  return seats;
}

/// Memory comes first: a match leaves it only once its result is stored.
sim::Result<std::optional<JoinInfo>> find_join_info(const AdminCall& call, const CreateRequest& request) {
  const std::string& id = request.id;
  if (const std::optional<MatchView> match = call.around->host->find(id)) {
    return std::optional(JoinInfo{match->fingerprint, match->rules_hash, match->seed, match->seats});
  }
  const auto stored = call.around->results->get(id);
  if (!stored) return stored.error();
  const std::optional<MatchResult>& result = *stored;
  if (!result) return std::optional<JoinInfo>();
  return std::optional(
      JoinInfo{result->fingerprint, result->rules_hash, result->seed,
               result->seats.empty() ? seat_for_each_team(*result, request) : result->seats});
}

std::chrono::sys_seconds expiry_after(std::chrono::seconds lifetime) {
  return std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) + lifetime;
}

http::Response id_taken(const std::string& id) {
  return http_error(409, "id_taken", "another request has created the match " + sim::quote(id));
}

http::Response answer_with_tokens(const AdminCall& call, const CreateRequest& request, const JoinInfo& info,
                                  int status) {
  if (info.fingerprint != request.fingerprint) return id_taken(request.id);
  const std::chrono::sys_seconds expiry = expiry_after(call.options->token_lifetime);
  const auto token = [&](sim::SeatId seat) { return call.around->tokens->mint(request.id, seat, expiry); };
  Json seats = Json::array();
  for (const SeatStatus& seat : info.seats) {
    const bool is_computer = seat.player == sim::Player::computer;
    seats.push_back(
        {{"seat", seat.id}, {"team", seat.team}, {"token", is_computer ? Json() : Json(token(seat.id))}});
  }
  return answer_json({{"id", request.id},
                      {"rules_hash", sim::hash_text(info.rules_hash)},
                      {"seed", info.seed ? Json(std::to_string(*info.seed)) : Json()},
                      {"seats", std::move(seats)},
                      {"spectator_token", token(sim::SeatId::none)},
                      {"tokens_expire_at", expiry.time_since_epoch().count()}},
                     status);
}

http::Response answer_repeat(const AdminCall& call, const CreateRequest& request,
                             const http::Response& if_there_is_none) {
  const auto found = find_join_info(call, request);
  if (!found) return disk_trouble(call, found.error());
  const std::optional<JoinInfo>& info = *found;
  return info ? answer_with_tokens(call, request, *info, 200) : if_there_is_none;
}

http::Response create_on_host(const AdminCall& call, const CreateRequest& request, MatchSpec spec) {
  const JoinInfo info = join_info_of(spec);
  const CreateOutcome creation = call.around->host->create(std::move(spec));
  const auto refuse = [&](int status, std::string_view code) {
    return http_error(status, code, creation.message);
  };
  switch (creation.kind) {
    case CreateOutcome::Kind::created: return answer_with_tokens(call, request, info, 201);
    case CreateOutcome::Kind::repeated:
      return answer_repeat(call, request,
                           http_error(503, "overloaded", "the match exists, but is slow to answer"));
    case CreateOutcome::Kind::id_taken: return refuse(409, "id_taken");
    case CreateOutcome::Kind::too_many_units: return refuse(422, "too_many_units");
    case CreateOutcome::Kind::too_many_matches: return refuse(503, "too_many_matches");
    case CreateOutcome::Kind::overloaded: return refuse(503, "overloaded");
    case CreateOutcome::Kind::elsewhere:
      return error_with_location(call, request.id, 503, "overloaded", creation.message);
    case CreateOutcome::Kind::draining: return refuse(503, "draining");
    case CreateOutcome::Kind::disk_trouble: return refuse(503, "disk_trouble");
    case CreateOutcome::Kind::failed: break;
  }
  return refuse(500, "internal_error");
}

http::Response no_such_scenario(const AdminCall& call, const std::string& name) {
  std::vector<std::string> names;
  names.reserve(call.options->scenario_files.size());
  for (const std::filesystem::path& file : call.options->scenario_files)
    names.push_back(file.stem().string());
  for (const PackView& pack : call.packs->list()) {
    for (const std::string& scenario : pack.scenarios) names.push_back(pack.name + "/" + scenario);
  }
  return http_error(
      404, "no_such_scenario",
      "'scenario' names the unknown scenario " + sim::quote(name) + sim::Diagnostics().suggest(name, names));
}

}  // namespace

http::Response create_match(const AdminCall& call) {
  const sim::Result<CreateRequest> request = read_create_request(call.input, call.around->policy);
  if (!request) return invalid_request(request.error());

  // A repeat goes to the host too, which alone knows whether the first one is stored. But its pack may have
  // changed since, so a request that no longer fits may still be a repeat.
  const Packs::Loaded loaded = call.packs->load(request->scenario);
  if (loaded.problems.errors > 0) return answer_repeat(call, *request, invalid_pack(loaded.problems));
  if (!loaded.scenario) return answer_repeat(call, *request, no_such_scenario(call, request->scenario));
  sim::Result<MatchSpec> spec = make_spec(*request, *loaded.scenario);
  if (!spec) return answer_repeat(call, *request, invalid_request(spec.error()));
  return create_on_host(call, *request, *std::move(spec));
}

http::Response mint_token(const AdminCall& call) {
  sim::Diagnostics found;
  sim::Keys keys(sim::Field(&call.input, "", found), "the request");
  const sim::SeatId seat{keys.required("seat").integer(0, sim::limits::max_seats, 0)};
  const sim::Team view{keys.optional("view").integer(0, sim::limits::max_teams, 0)};
  const sim::Field lifetime = keys.optional("lifetime_seconds");
  const std::chrono::sys_seconds expiry =
      expiry_after(lifetime ? std::chrono::seconds(lifetime.integer(1, max_token_lifetime_seconds, 1))
                            : call.options->token_lifetime);
  keys.reject_unknown();
  if (found.errors() > 0) return invalid_request(describe_errors(found));

  const std::optional<MatchView> match = call.around->host->find(call.name);
  if (!match) return match_not_here(call);
  if (view != sim::Team::none) {
    const std::string named = "'view' is " + std::to_string(sim::number(view));
    if (seat != sim::SeatId::none)
      return invalid_request({named + ", and only a spectator, with 'seat' 0, has one"});
    if (std::ranges::count(match->viewers, view) == 0)
      return invalid_request({named + (match->viewers.empty() ? ", and the match has no fog"
                                                              : ", and the match has no such team")});
  }
  if (seat != sim::SeatId::none) {
    const std::string named = "'seat' is " + std::to_string(sim::number(seat));
    const auto status = std::ranges::find(match->seats, seat, &SeatStatus::id);
    if (status == match->seats.end()) return invalid_request({named + ", and the match has no such seat"});
    if (status->player == sim::Player::computer)
      return invalid_request({named + ", which the computer plays"});
  }
  return answer_json({{"token", call.around->tokens->mint(call.name, seat, expiry, view)},
                      {"expires_at", expiry.time_since_epoch().count()}});
}

}  // namespace phalanx::server::handlers
