#include <gmock/gmock.h>
#include <openssl/hmac.h>

#include <algorithm>
#include <array>
#include <set>

#include "phalanx/server/tokens.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::server {
namespace {

using ::testing::StartsWith;

constexpr const char* token_secret = "a secret that is only for these tests";
constexpr WallTime token_noon{std::chrono::seconds(1000)};
constexpr const char* sound_claims = R"({"match":"m1","seat":2,"exp":1001})";

std::string base64_url(std::string_view bytes) {
  std::string text(bytes.size() * 2 + 4, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()),
                              static_cast<int>(bytes.size())));
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

/// As a backend with no JWT library would.
std::string minted(std::string_view claims, std::string_view header = R"({"alg":"HS256"})",
                   std::string_view secret = token_secret) {
  const std::string text = base64_url(header) + "." + base64_url(claims);
  std::array<char, 32> digest{};
  HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
       reinterpret_cast<const unsigned char*>(text.data()), text.size(),
       reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  return text + "." + base64_url({digest.data(), digest.size()});
}

struct Asking {
  std::string match;
  bool spectates = false;
  std::optional<sim::Team> team;
  std::optional<sim::SeatId> seat;
  std::string token;
};

Arrival arrival_of(const Asking& asking) {
  return {.match = asking.match,
          .spectates = asking.spectates,
          .team = asking.team,
          .seat = asking.seat,
          .token = asking.token,
          .frames = proto::FrameReader()};
}

/// "let in", or the refusal, which the client must be sent too.
std::string verdict_on(const Asking& asking, const Tokens& tokens = Tokens({token_secret})) {
  Arrival arrival = arrival_of(asking);
  const std::optional<Rejection> rejection = tokens.authorize(arrival, token_noon);
  EXPECT_EQ(arrival.token, "");
  EXPECT_EQ(arrival.is_vouched_for, !rejection && tokens.are_required());
  if (!rejection) return "let in";
  v1::ServerMessage sent;
  EXPECT_TRUE(sent.ParseFromString(rejection->bytes->substr(1)));
  EXPECT_THAT(v1::Reason_Name(sent.refusal().reason()), ::testing::StrCaseEq("reason_" + rejection->reason));
  EXPECT_EQ(sent.refusal().message(), rejection->why);
  return rejection->reason + ": " + rejection->why;
}

TEST(JoinTokens, OneFillsInTheMatchAndTheSeat) {
  const Tokens tokens({token_secret});
  Arrival player = arrival_of({.token = minted(sound_claims)});
  ASSERT_FALSE(tokens.authorize(player, token_noon));
  EXPECT_EQ(std::tie(player.match, player.seat, player.spectates), std::tuple("m1", sim::SeatId{2}, false));
  Arrival watcher =
      arrival_of({.token = tokens.mint("m2", sim::SeatId::none, token_noon + std::chrono::seconds(1))});
  ASSERT_FALSE(tokens.authorize(watcher, token_noon));
  EXPECT_EQ(watcher.match, "m2");
  EXPECT_TRUE(watcher.spectates && !watcher.seat);
}

TEST(JoinTokens, ASpectatorsViewIsTheTokensAndNeverTheHellos) {
  const Tokens tokens({token_secret});
  const auto view_given = [&](const std::string& token, std::int32_t asked) {
    Arrival arrival = arrival_of({.spectates = true, .token = token});
    arrival.view = sim::Team{asked};
    const std::optional<Rejection> rejection = tokens.authorize(arrival, token_noon);
    return rejection ? rejection->reason : std::to_string(number(arrival.view));
  };
  const std::string coach =
      tokens.mint("m1", sim::SeatId::none, token_noon + std::chrono::seconds(1), sim::Team{2});
  EXPECT_EQ(view_given(coach, 0), "2");
  EXPECT_EQ(view_given(coach, 2), "2");
  EXPECT_EQ(view_given(coach, 1), "token_other_seat");
  EXPECT_EQ(view_given(minted(R"({"match":"m1","seat":0,"exp":1001})"), 1), "token_other_seat");
  EXPECT_EQ(view_given(minted(R"({"match":"m1","seat":0,"exp":1001,"view":"wide"})"), 0), "-1");
}

TEST(JoinTokens, ExpiredUnsignedWronglySignedAndEndlessOnesAreEachRefusedByName) {
  const std::string sound = minted(sound_claims);
  const std::string raised = minted(R"({"match":"m1","seat":1,"exp":1001})");
  for (const auto& [token, refusal] : std::vector<std::pair<std::string, std::string>>{
           {"", "token_missing"},
           {minted(R"({"match":"m1","seat":0,"exp":1000})"), "token_expired"},
           {minted(R"({"match":"m1","seat":0,"exp":-1})"), "token_expired"},
           {minted(R"({"match":"m1","seat":2})"), "token_invalid: the token has no expiry"},
           {minted(R"({"match":"m1","seat":2,"exp":"1001"})"), "token_invalid: the token has no expiry"},
           {minted(R"({"match":"m1","seat":2,"exp":1100,"nbf":1061})"),
            "token_invalid: the token is not valid yet"},
           {base64_url(R"({"alg":"none"})") + "." + base64_url(sound_claims) + ".",
            "token_invalid: the token is unsigned"},
           {minted(sound_claims, R"({"alg":"none"})"), "token_invalid: the token's algorithm"},
           {minted(sound_claims, R"({"alg":"HS512"})"), "token_invalid: the token's algorithm"},
           {minted(sound_claims, R"({"alg":7})"), "token_invalid: the token's algorithm"},
           {minted(sound_claims, R"({"alg":"HS256"})", "another secret"),
            "token_invalid: the token's signature"},
           {sound.substr(0, sound.size() - 1), "token_invalid: the token's signature"},
           {raised.substr(0, raised.rfind('.')) + sound.substr(sound.rfind('.')),
            "token_invalid: the token's signature"},
           {minted(R"({"match":"../m1","seat":2,"exp":1001})"), "token_invalid: the token names no match"},
           {minted(R"({"match":"m1","exp":1001})"), "token_invalid: the token names no seat"},
           {minted(R"({"match":"m1","seat":4294967298,"exp":1001})"),
            "token_invalid: the token names no seat"},
           {minted("[]"), "token_invalid"},
           {minted(sound_claims + std::string(4096, ' ')), "token_invalid: the token is not a JWT"}}) {
    EXPECT_THAT(verdict_on({.token = token}), StartsWith(refusal)) << token;
  }
}

TEST(JoinTokens, APlayersExpiredOneIsPassedOnForTheMatchToJudge) {
  const Tokens tokens({token_secret});
  Arrival fresh = arrival_of({.token = minted(sound_claims)});
  Arrival late = arrival_of({.token = minted(sound_claims)});
  ASSERT_FALSE(tokens.authorize(fresh, token_noon));
  ASSERT_FALSE(tokens.authorize(late, token_noon + std::chrono::seconds(1)));
  EXPECT_FALSE(fresh.token_has_expired);
  EXPECT_TRUE(late.token_has_expired);
  EXPECT_EQ(late.token_id, fresh.token_id);
}

TEST(JoinTokens, NoTwoThatTheServerMintsCountAsOne) {
  const Tokens tokens({token_secret});
  std::set<std::uint64_t> ids;
  for (int i = 0; i < 20; ++i) {
    Arrival watcher =
        arrival_of({.token = tokens.mint("m1", sim::SeatId::none, token_noon + std::chrono::seconds(1))});
    ASSERT_FALSE(tokens.authorize(watcher, token_noon));
    ids.insert(watcher.token_id);
  }
  EXPECT_EQ(ids.size(), 20);
}

TEST(JoinTokens, AudienceCriticalHeadersSkewAndMillisecondsAreHeeded) {
  const auto with = [](const std::string& more) { return minted(R"({"match":"m1","seat":2,)" + more + "}"); };
  for (const auto& [token, verdict] : std::vector<std::pair<std::string, std::string>>{
           {with(R"("exp":1001,"aud":"phalanx")"), "let in"},
           {with(R"("exp":1001,"aud":["chat","phalanx"])"), "let in"},
           {with(R"("exp":1001,"aud":"chat")"), "token_invalid: the token's 'aud'"},
           {with(R"("exp":1001,"aud":[])"), "token_invalid: the token's 'aud'"},
           {with(R"("exp":1001,"aud":{"a":"phalanx"})"), "token_invalid: the token's 'aud'"},
           {with(R"("exp":1100,"nbf":1060)"), "let in"},
           {with(R"("exp":1798240000000)"), "token_invalid: the token's 'exp' is in milliseconds"},
           {with(R"("exp":4102444800)"), "let in"},
           {minted(sound_claims, R"({"alg":"HS256","crit":["b64"],"b64":false})"),
            "token_invalid: the token's 'crit'"},
           {minted(sound_claims, R"({"alg":"HS256","kid":"one"})"), "let in"}}) {
    EXPECT_THAT(verdict_on({.token = token}), StartsWith(verdict)) << token;
  }
  EXPECT_EQ(verdict_on({.token = with(R"("exp":1001,"aud":"chat")")}, Tokens({token_secret}, "chat")),
            "let in");
}

TEST(JoinTokens, OneOpensNoOtherMatchOrSeat) {
  const std::string player = minted(sound_claims);
  const std::string watcher = minted(R"({"match":"m1","seat":0,"exp":1000.5})");
  EXPECT_EQ(verdict_on({.match = "m1", .team = sim::Team{2}, .token = player}), "let in");
  EXPECT_EQ(verdict_on({.spectates = true, .token = watcher}), "let in");
  EXPECT_THAT(verdict_on({.match = "m2", .token = player}), StartsWith("token_other_match"));
  EXPECT_THAT(verdict_on({.seat = sim::SeatId{1}, .token = player}), StartsWith("token_other_seat"));
  EXPECT_THAT(verdict_on({.spectates = true, .token = player}), StartsWith("token_other_seat"));
  EXPECT_THAT(verdict_on({.team = sim::Team{2}, .token = watcher}), StartsWith("token_other_seat"));
}

TEST(JoinTokens, TheFirstSecretSignsAndAnyButAnEmptyOneVerifies) {
  const Tokens rotated({"the new secret", token_secret, ""});
  const std::string fresh = rotated.mint("m1", sim::SeatId{1}, token_noon + std::chrono::seconds(1));
  EXPECT_EQ(verdict_on({.token = minted(sound_claims)}, rotated), "let in");
  EXPECT_EQ(verdict_on({.token = fresh}, Tokens({"the new secret"})), "let in");
  EXPECT_THAT(verdict_on({.token = minted(sound_claims, R"({"alg":"HS256"})", "")}, rotated),
              StartsWith("token_invalid"));
}

TEST(JoinTokens, WithNoSecretAnyoneIsLetInAndNobodyVouchedFor) {
  const Tokens none(std::vector<std::string>{});
  EXPECT_EQ(verdict_on({.token = "anything"}, none), "let in");
  EXPECT_EQ(none.mint("m1", sim::SeatId{1}, token_noon), "");
}

TEST(JoinTokens, NoDamagedOneIsLetInOrRepeatedInAMessage) {
  const std::string sound = minted(sound_claims);
  std::vector<std::string> damaged{
      ".", "..", "..a", "a..a", "...", "\xFF.\xFF.\xFF", minted(sound_claims, std::string(2900, '['))};
  for (std::size_t at = 1; at < sound.size(); ++at) {
    damaged.push_back(sound.substr(0, at));
    damaged.push_back(sound.substr(at));
    for (unsigned flip = 1; flip < 256; flip += 7) {
      damaged.push_back(sound);
      damaged.back()[at] = static_cast<char>(static_cast<unsigned char>(sound[at]) ^ flip);
    }
  }
  std::set<std::string> verdicts;
  for (const std::string& token : damaged) verdicts.insert(verdict_on({.token = token}));
  EXPECT_THAT(verdicts, ::testing::IsSubsetOf({"token_invalid: the token is not a JWT of at most 4096 bytes",
                                               "token_invalid: the token is unsigned",
                                               "token_invalid: the token's algorithm is not HS256",
                                               "token_invalid: the token's signature is wrong"}));
}

}  // namespace
}  // namespace phalanx::server
