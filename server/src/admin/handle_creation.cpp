#include <algorithm>
#include <set>

#include "admin/body.hpp"
#include "admin/handlers.hpp"
#include "admin/order.hpp"
#include "phalanx/sim/keys.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::server::handlers {
namespace {

constexpr std::int32_t max_token_lifetime_seconds = 30 * 24 * 3600;

/// What creating a match is answered with, which can be told again for as long as it runs or has a result.
struct Admission {
  std::uint64_t fingerprint = 0;
  std::uint64_t rules_hash = 0;
  std::set<sim::Team> seats;
};

Admission admission_to(const MatchSpec& spec) {
  Admission admission{spec.fingerprint, spec.scenario.rules->hash};
  for (const sim::Spawn& spawn : spec.scenario.setup.spawns) admission.seats.insert(spawn.team);
  return admission;
}

/// Memory comes first: a match leaves it only once its result is stored.
sim::Result<std::optional<Admission>> find_admission(const AdminCall& call, const std::string& id) {
  if (const std::optional<MatchView> match = call.around->host->find(id)) {
    return std::optional(
        Admission{match->fingerprint, match->rules_hash, {match->seats.begin(), match->seats.end()}});
  }
  const auto stored = call.around->results->get(id);
  if (!stored) return stored.error();
  const std::optional<MatchResult>& result = *stored;
  if (!result) return std::optional<Admission>();
  Admission admission{result->fingerprint, result->rules_hash};
  for (const UnitResult& unit : result->units) admission.seats.insert(unit.team);
  return std::optional(std::move(admission));
}

std::chrono::sys_seconds expiry_after(std::chrono::seconds lifetime) {
  return std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) + lifetime;
}

HttpAnswer id_taken(const std::string& id) {
  return http_error(409, "id_taken", "another request has created the match " + sim::quote(id));
}

HttpAnswer admit(const AdminCall& call, const MatchOrder& order, const Admission& admission, int status) {
  if (admission.fingerprint != order.fingerprint) return id_taken(order.id);
  const std::chrono::sys_seconds expiry = expiry_after(call.options->token_lifetime);
  const auto token = [&](sim::Team seat) { return call.around->tokens->mint(order.id, seat, expiry); };
  Json seats = Json::array();
  for (const sim::Team seat : admission.seats) seats.push_back({{"team", seat}, {"token", token(seat)}});
  return answer_json({{"id", order.id},
                      {"rules_hash", sim::hash_text(admission.rules_hash)},
                      {"seats", std::move(seats)},
                      {"spectator_token", token(sim::Team::none)},
                      {"tokens_expire_at", expiry.time_since_epoch().count()}},
                     status);
}

HttpAnswer admit_again(const AdminCall& call, const MatchOrder& order, const HttpAnswer& if_there_is_none) {
  const auto found = find_admission(call, order.id);
  if (!found) return disk_trouble(call, found.error());
  const std::optional<Admission>& admission = *found;
  return admission ? admit(call, order, *admission, 200) : if_there_is_none;
}

HttpAnswer create_on_host(const AdminCall& call, const MatchOrder& order, MatchSpec spec) {
  const Admission admission = admission_to(spec);
  const Creation creation = call.around->host->create(std::move(spec));
  const auto refuse = [&](int status, std::string_view code) {
    return http_error(status, code, creation.message);
  };
  switch (creation.kind) {
    case Creation::Kind::created: return admit(call, order, admission, 201);
    case Creation::Kind::repeated:
      return admit_again(call, order,
                         http_error(503, "overloaded", "the match exists, but is slow to answer"));
    case Creation::Kind::id_taken: return refuse(409, "id_taken");
    case Creation::Kind::too_many_units: return refuse(422, "too_many_units");
    case Creation::Kind::too_many_matches: return refuse(503, "too_many_matches");
    case Creation::Kind::overloaded: return refuse(503, "overloaded");
    case Creation::Kind::draining: return refuse(503, "draining");
    case Creation::Kind::disk_trouble: return refuse(503, "disk_trouble");
    case Creation::Kind::failed: break;
  }
  return refuse(500, "internal_error");
}

HttpAnswer no_such_scenario(const AdminCall& call, const std::string& name) {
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

HttpAnswer create_match(const AdminCall& call) {
  const sim::Result<MatchOrder> order = read_order(call.input, call.around->policy);
  if (!order) return invalid_request(order.error());

  // A repeat goes to the host too, which alone knows whether the first one is stored. But its pack may have
  // changed since, so a request that no longer fits may still be a repeat.
  const Packs::Loaded loaded = call.packs->load(order->scenario);
  if (loaded.problems.errors > 0) return admit_again(call, *order, invalid_pack(loaded.problems));
  if (!loaded.scenario) return admit_again(call, *order, no_such_scenario(call, order->scenario));
  sim::Result<MatchSpec> spec = fill_order(*order, *loaded.scenario);
  if (!spec) return admit_again(call, *order, invalid_request(spec.error()));
  return create_on_host(call, *order, *std::move(spec));
}

HttpAnswer mint_token(const AdminCall& call) {
  sim::Diagnostics found;
  sim::Keys keys(sim::Field(&call.input, "", found), "the request");
  const sim::Team seat{keys.required("seat").integer(0, sim::limits::max_teams, 0)};
  const sim::Field lifetime = keys.optional("lifetime_seconds");
  const std::chrono::sys_seconds expiry =
      expiry_after(lifetime ? std::chrono::seconds(lifetime.integer(1, max_token_lifetime_seconds, 1))
                            : call.options->token_lifetime);
  keys.reject_unknown();
  if (found.errors() > 0) return invalid_request(describe_errors(found));

  const std::optional<MatchView> match = call.around->host->find(call.name);
  if (!match) return match_not_here(call);
  if (seat != sim::Team::none && std::ranges::count(match->seats, seat) == 0) {
    return invalid_request(
        {"'seat' is " + std::to_string(sim::number(seat)) + ", and the match has no such team"});
  }
  return answer_json({{"token", call.around->tokens->mint(call.name, seat, expiry)},
                      {"expires_at", expiry.time_since_epoch().count()}});
}

}  // namespace phalanx::server::handlers
