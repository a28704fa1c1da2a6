#include "play/game_site.hpp"

#include <openssl/crypto.h>

#include <algorithm>

#include "view/json.hpp"
#include "view/static_pages.hpp"

namespace phalanx::tools::play {

namespace {

constexpr std::string_view replay_folder = "replay/";

bool is_same_key(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

void GameSite::open(Match match) {
  const std::scoped_lock lock(mutex_);
  match_ = std::move(match);
}

void GameSite::offer_replay(std::filesystem::path recording) {
  const std::scoped_lock lock(mutex_);
  recording_ = std::move(recording);
}

http::Response GameSite::answer(const http::Request& request) {
  if (request.method != "GET") return view::text_response(405, "This game takes only GET.");
  const std::scoped_lock lock(mutex_);
  if (match_.tickets.empty()) return view::text_response(503, "The game is starting. Load this page again.");

  const std::string_view whole = std::string_view(request.path).substr(request.path.empty() ? 0 : 1);
  const std::string_view key = whole.substr(0, whole.find('/'));
  const auto ticket =
      std::ranges::find_if(match_.tickets, [&](const Ticket& each) { return is_same_key(each.key, key); });
  if (ticket == match_.tickets.end())
    return view::text_response(
        404, "This is no link to the game that is on. `phalanx play` prints each player's link.");
  // The page's files are relative to its folder, and a chat program may drop a link's last slash.
  if (whole == key) return {.status = 307, .headers = {{"Location", ticket->key + "/"}}};

  const std::string_view path = whole.substr(key.size() + 1);
  if (path == "ticket") return {200, describe(*ticket)};
  if (path.starts_with(replay_folder)) return answer_replay(path.substr(replay_folder.size()));
  return view::file_response(view::game_files(), path);
}

std::string GameSite::describe(const Ticket& ticket) const {
  view::Json invitations = view::Json::array();
  for (const Ticket& other : match_.tickets) {
    if (&ticket == match_.tickets.data() && &other != &ticket)
      invitations.push_back({{"seat", number(other.seat)}, {"link", other.link}});
  }
  return view::json_text({{"name", match_.name},
                          {"port", match_.websocket_port},
                          {"token", ticket.token},
                          {"invitations", invitations}});
}

// A recording shows what fog hides, so there is none to be had while the match is on.
http::Response GameSite::answer_replay(std::string_view path) {
  if (recording_.empty()) return view::text_response(404, "The replay is here once the match is over.");
  if (!replay_)
    replay_ = std::make_unique<view::RecordingSite>(RecordingFile(recording_.string(), *registry_));
  return replay_->answer(path);
}

}  // namespace phalanx::tools::play
