#include "phalanx/server/tokens.hpp"

#include <jwt/jwt.hpp>
#include <openssl/crypto.h>

#include <algorithm>
#include <random>
#include <utility>

#include "match/messages.hpp"
#include "phalanx/server/spec.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::server {
namespace {

constexpr std::size_t max_token_bytes = 4096;
constexpr std::string_view token_letters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";

/// The clock of the backend that minted a token may be this far ahead of ours.
constexpr double max_skew_seconds = 60;
/// In seconds this is the year 5138, and in milliseconds 1973.
constexpr double least_time_in_milliseconds = 1e11;

struct Claims {
  std::string match;
  sim::SeatId seat = sim::SeatId::none;
  double expires_at_seconds = 0;
  double valid_from_seconds = 0;
  sim::Team view = sim::Team::none;
};

/// Empty unless the part holds a JSON object.
nlohmann::json decode_token_part(std::string_view part) {
  nlohmann::json json =
      nlohmann::json::parse(jwt::base64_uri_decode(part.data(), part.size()), nullptr, false);
  return json.is_object() ? std::move(json) : nlohmann::json::object();
}

bool is_signed_by(const std::string& secret, std::string_view text, std::string_view signature) {
  const auto [digest, error] = jwt::HMACSign<jwt::algo::HS256>::sign(secret, {text.data(), text.size()});
  if (secret.empty() || error) return false;
  std::string expected = jwt::base64_encode(digest.data(), digest.size());
  expected.resize(jwt::base64_uri_encode(expected.data(), expected.size()));
  return expected.size() == signature.size() &&
         CRYPTO_memcmp(expected.data(), signature.data(), expected.size()) == 0;
}

bool is_addressed_to(const nlohmann::json& payload, const std::string& audience) {
  const auto named = payload.find("aud");
  if (named == payload.end() || *named == audience) return true;
  return named->is_array() && std::ranges::any_of(*named, [&](const auto& each) { return each == audience; });
}

/// A backend may use the name for a claim of its own, so only a match under fog refuses what is no team.
sim::Team read_view_claim(const nlohmann::json& view) {
  if (view.is_null()) return sim::Team::none;
  const bool is_team =
      view.is_number_unsigned() && std::cmp_less_equal(view.get<std::uint64_t>(), sim::limits::max_teams);
  return sim::Team{is_team ? view.get<std::int32_t>() : -1};
}

sim::Result<Claims> read_claims(nlohmann::json payload, const std::string& audience) {
  if (!is_addressed_to(payload, audience))
    return sim::Error{"the token's 'aud' does not name this server, which is " + sim::quote(audience)};
  const nlohmann::json& match = payload["match"];
  const nlohmann::json& seat = payload["seat"];
  const nlohmann::json& expiry = payload["exp"];
  const nlohmann::json& not_before = payload["nbf"];
  if (!expiry.is_number()) return sim::Error{"the token has no expiry: 'exp' must be a number of seconds"};
  if (expiry.get<double>() >= least_time_in_milliseconds)
    return sim::Error{"the token's 'exp' is in milliseconds, and must be in seconds"};
  if (!not_before.is_null() && !not_before.is_number())
    return sim::Error{"the token's 'nbf' is not a number"};
  if (!match.is_string() || !is_valid_match_id(match.get<std::string>())) {
    return sim::Error{"the token names no match: 'match' must be a match's id"};
  }
  if (!seat.is_number_unsigned() || std::cmp_greater(seat.get<std::uint64_t>(), sim::limits::max_seats)) {
    return sim::Error{"the token names no seat: 'seat' must be a seat's number, or 0 to watch"};
  }
  return Claims{match.get<std::string>(), sim::SeatId{seat.get<std::int32_t>()}, expiry.get<double>(),
                not_before.is_null() ? 0 : not_before.get<double>(), read_view_claim(payload["view"])};
}

/// Not `jwt::decode`, which asserts on an unknown algorithm and on a byte past 127, reads the real clock, and
/// compares signatures in a time that tells how much of one is right.
sim::Result<Claims> verify_token(std::string_view token, const std::vector<std::string>& secrets,
                                 const std::string& audience) {
  if (token.size() > max_token_bytes || token.find_first_not_of(token_letters) != std::string_view::npos ||
      std::ranges::count(token, '.') != 2) {
    return sim::Error{"the token is not a JWT of at most " + std::to_string(max_token_bytes) + " bytes"};
  }
  const std::string_view text = token.substr(0, token.rfind('.'));
  const std::string_view signature = token.substr(text.size() + 1);
  nlohmann::json header = decode_token_part(text.substr(0, text.find('.')));
  if (signature.empty()) return sim::Error{"the token is unsigned"};
  if (header["alg"] != "HS256") return sim::Error{"the token's algorithm is not HS256"};
  if (std::ranges::none_of(secrets,
                           [&](const auto& secret) { return is_signed_by(secret, text, signature); })) {
    return sim::Error{"the token's signature is wrong"};
  }
  if (header.contains("crit"))
    return sim::Error{"the token's 'crit' asks for an extension, and the server has none"};
  return read_claims(decode_token_part(text.substr(text.find('.') + 1)), audience);
}

}  // namespace

std::string Tokens::mint(std::string_view match, sim::SeatId seat, WallTime expiry, sim::Team view) const {
  if (secrets_.empty()) return {};
  jwt::jwt_object token{jwt::params::algorithm("HS256"), jwt::params::secret(secrets_.front())};
  token.add_claim("match", std::string(match)).add_claim("seat", sim::number(seat)).add_claim("exp", expiry);
  if (view != sim::Team::none) token.add_claim("view", sim::number(view));
  // Places for spectators are counted by token, so no two may be alike.
  std::random_device device;
  token.add_claim("jti", sim::hash_text(std::uniform_int_distribution<std::uint64_t>()(device)));
  return token.signature();
}

std::optional<Rejection> Tokens::authorize(Arrival& arrival, WallTime now) const {
  const std::string token = std::exchange(arrival.token, {});
  if (!are_required()) return std::nullopt;
  if (token.empty()) return reject(v1::REASON_TOKEN_MISSING, "this server needs a token");
  const sim::Result<Claims> claims = verify_token(token, secrets_, audience_);
  if (!claims) return reject(v1::REASON_TOKEN_INVALID, claims.error().message);

  const double now_seconds = std::chrono::duration<double>(now.time_since_epoch()).count();
  arrival.token_has_expired = now_seconds >= claims->expires_at_seconds;
  if (arrival.token_has_expired && claims->seat == sim::SeatId::none) return reject_expired_token();
  if (now_seconds + max_skew_seconds < claims->valid_from_seconds) {
    return reject(v1::REASON_TOKEN_INVALID, "the token is not valid yet");
  }
  if (!arrival.match.empty() && arrival.match != claims->match) {
    return reject(v1::REASON_TOKEN_OTHER_MATCH, "the token is for another match");
  }
  const bool watches = claims->seat == sim::SeatId::none;
  const sim::SeatId wanted = arrival.spectates ? sim::SeatId::none : arrival.seat.value_or(claims->seat);
  if (wanted != claims->seat || (watches && arrival.team.value_or(sim::Team::none) != sim::Team::none))
    return reject_other_seat();
  if (arrival.view != sim::Team::none && arrival.view != claims->view)
    return reject(v1::REASON_TOKEN_OTHER_SEAT, "the token is for another view");
  arrival.view = watches ? claims->view : sim::Team::none;
  arrival.match = claims->match;
  arrival.spectates = watches;
  arrival.seat = watches ? std::nullopt : std::optional(claims->seat);
  arrival.is_vouched_for = true;
  arrival.token_id = sim::hash_bytes(token) | 1U;
  return std::nullopt;
}

}  // namespace phalanx::server
