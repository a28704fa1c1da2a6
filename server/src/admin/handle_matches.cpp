#include <charconv>

#include "admin/body.hpp"
#include "admin/handlers.hpp"
#include "disk/files.hpp"
#include "phalanx/sim/keys.hpp"

namespace phalanx::server::handlers {
namespace {

constexpr std::size_t default_page_results = 100;
constexpr std::size_t max_page_results = 1000;

Json client_json(const ClientView& client) {
  return {{"id", client.id},
          {"team", team_json(client.team)},
          {"seat", seat_json(client.seat)},
          {"mode", client.lockstep ? "lockstep" : "mirror"},
          {"lag_ticks", client.lag_ticks},
          {"round_trip_ms", std::chrono::duration<double, std::milli>(client.round_trip).count()},
          {"queued_bytes", client.queued_bytes},
          {"silent_ms", client.silence.count()}};
}

Json match_json(const MatchView& match) {
  Json clients = Json::array();
  for (const ClientView& client : match.clients) clients.push_back(client_json(client));
  Json seats = Json::array();
  Json players = Json::array();
  for (const SeatStatus& seat : match.seats) {
    seats.push_back(seat_json(seat.id));
    players.push_back(status_json(seat));
  }
  return {{"id", match.id},
          {"scenario", match.scenario},
          {"rules_hash", sim::hash_text(match.rules_hash)},
          {"phase", phase_names.at(sim::index(match.phase))},
          {"tick", match.tick.count},
          {"units", match.units},
          {"seats", std::move(seats)},
          {"players", std::move(players)},
          {"clients", std::move(clients)}};
}

http::Response no_such_match(const AdminCall& call) {
  return http_error(404, "no_such_match", "there is no match " + sim::quote(call.name));
}

http::Response recording_not_here(const AdminCall& call) {
  const auto loaded = call.around->results->receipt(call.name);
  if (!loaded) return disk_trouble(call, loaded.error());
  const std::optional<Receipt>& receipt = *loaded;
  if (!receipt) return no_such_match(call);
  return answer_json({{"error",
                       {{"code", "recording_archived"},
                        {"message", "the recording of " + sim::quote(call.name) + " is only in the archive"},
                        {"location", receipt->location},
                        {"sha256", receipt->sha256}}}},
                     410);
}

http::Response control_match(const AdminCall& call, Control control) {
  const ControlOutcome controlled = call.around->host->control(call.name, control);
  if (controlled == ControlOutcome::disk_trouble) {
    return http_error(503, "disk_trouble", "the disk has not stored the change yet; ask again");
  }
  if (controlled == ControlOutcome::overloaded) {
    return http_error(503, "overloaded", "the match is too busy to confirm the change yet; ask again");
  }
  // The result is also given if the match had ended already, so that the request can be repeated.
  if (control == Control::end) {
    if (http::Response result = get_result(call); result.status != 409) return result;
    return match_not_here(call);
  }
  return controlled == ControlOutcome::done ? answer_json(Json::object()) : match_not_here(call);
}

std::size_t read_page_limit(const sim::Field& field) {
  if (!field) return default_page_results;
  const std::string digits = field.text();
  std::size_t limit = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), limit);
  if (limit == 0 || limit > max_page_results || digits != std::to_string(limit)) {
    field.error("must be a whole number from 1 to " + std::to_string(max_page_results));
  }
  return limit;
}

}  // namespace

http::Response disk_trouble(const AdminCall& call, const sim::Error& error) {
  call.around->host->log(true, error.message);
  return http_error(503, "disk_trouble", error.message);
}

http::Response error_with_location(const AdminCall& call, const std::string& id, int status,
                                   std::string_view code, std::string_view message) {
  const MatchLocation location = call.around->host->locate(id);
  Json error{{"code", code}, {"message", message}};
  if (!location.owner.game.empty()) error["address"] = location.owner.game;
  if (!location.owner.websocket.empty()) error["websocket_address"] = location.owner.websocket;
  if (!location.owner.admin.empty()) error["admin_address"] = location.owner.admin;
  if (!location.needs_other_build.empty()) error["needs_other_build"] = location.needs_other_build;
  return answer_json({{"error", std::move(error)}}, status);
}

http::Response match_not_here(const AdminCall& call) {
  const bool is_live = call.around->host->is_live(call.name);
  const auto stored = call.around->results->get(call.name);
  if (!stored) return disk_trouble(call, stored.error());
  if (!*stored && is_live) {
    return error_with_location(
        call, call.name, 503, "match_elsewhere",
        "the match " + sim::quote(call.name) + " is suspended, or with another process");
  }
  if (!*stored) return no_such_match(call);
  return http_error(410, "match_finished",
                    "the match " + sim::quote(call.name) + " has finished; read its result");
}

http::Response list_matches(const AdminCall& call) {
  Json matches = Json::array();
  for (const MatchView& match : call.around->host->list()) matches.push_back(match_json(match));
  Json answer{{"matches", std::move(matches)}};
  for (const auto& [id, cause] : call.around->host->list_unrunnable())
    answer["needs_other_build"].push_back(Json{{"id", id}, {"cause", cause}});
  return answer_json(answer);
}

http::Response get_match(const AdminCall& call) {
  const std::optional<MatchView> match = call.around->host->find(call.name);
  return match ? answer_json(match_json(*match)) : match_not_here(call);
}

http::Response pause_match(const AdminCall& call) { return control_match(call, Control::pause); }
http::Response resume_match(const AdminCall& call) { return control_match(call, Control::resume); }
http::Response end_match(const AdminCall& call) { return control_match(call, Control::end); }

http::Response get_recording(const AdminCall& call) {
  const std::optional<std::filesystem::path> path = call.around->host->recording(call.name);
  if (!path) return recording_not_here(call);
  auto file = std::make_shared<const Descriptor>(*path, O_RDONLY);
  if (!*file && errno == ENOENT) return recording_not_here(call);
  if (!*file) return disk_trouble(call, error_from_errno("read the recording of " + call.name));
  // A running match's recording grows, so only what it holds now is sent.
  const off_t size = std::max<off_t>(::lseek(file->get(), 0, SEEK_END), 0);
  // Its last bytes may not be synced yet, and a power cut must not take back what was sent.
  if (::fdatasync(file->get()) != 0)
    return disk_trouble(call, error_from_errno("sync the recording of " + call.name));
  return {.content_type = "application/octet-stream",
          .headers = {{"Content-Disposition", "attachment; filename=\"" + call.name + ".phx\""},
                      {"Content-Length", std::to_string(size)}},
          .next_piece = [file, size, offset = off_t{0}]() mutable {
            std::string piece(std::min<off_t>(size - offset, 65'536), '\0');
            piece.resize(std::max<ssize_t>(::pread(file->get(), piece.data(), piece.size(), offset), 0));
            offset += std::ssize(piece);
            return piece;
          }};
}

http::Response get_result(const AdminCall& call) {
  // In this order, a match that ends in between is not taken for one that never was.
  const bool is_live = call.around->host->is_live(call.name);
  const auto stored = call.around->results->get(call.name);
  if (!stored) return disk_trouble(call, stored.error());
  const std::optional<MatchResult>& result = *stored;
  if (!result && is_live) {
    return error_with_location(call, call.name, 409, "match_running",
                               "the match " + sim::quote(call.name) + " has no result yet");
  }
  if (!result) return no_such_match(call);
  Json json = summary_json(*result);
  Json& units = json["units"] = Json::array();
  for (const UnitResult& unit : result->units) units.push_back(unit_json(unit));
  return answer_json(json);
}

http::Response page_results(const AdminCall& call) {
  sim::Diagnostics found;
  sim::Keys keys(sim::Field(&call.input, "", found), "the query");
  const std::string cursor = keys.optional("cursor").text();
  const std::size_t limit = read_page_limit(keys.optional("limit"));
  keys.reject_unknown();
  if (found.errors() > 0) return invalid_request(describe_errors(found));

  const auto read = call.around->results->page(cursor, limit);
  if (!read) return disk_trouble(call, read.error());
  const std::optional<Results::Page>& page = *read;
  if (!page) return invalid_request({"'cursor' is not one that this server gave"});
  Json results = Json::array();
  for (const MatchResult& result : page->results) results.push_back(summary_json(result));
  return answer_json(
      {{"results", std::move(results)}, {"cursor", page->cursor}, {"has_more", page->has_more}});
}

}  // namespace phalanx::server::handlers
