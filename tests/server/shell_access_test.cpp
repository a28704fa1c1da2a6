#include "certificates.hpp"
#include "phalanx/server/tokens.hpp"
#include "shell_harness.hpp"

namespace phalanx::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Access : public InAFolder {
 protected:
  static std::string secret(char letter) {
    std::string text(32, letter);
    return text;
  }

  static std::string token(char letter, const std::string& match, std::chrono::hours lifetime = 1h) {
    return server::Tokens({secret(letter)})
        .mint(match, sim::SeatId{1}, std::chrono::system_clock::now() + lifetime);
  }

  [[nodiscard]] server::TlsOptions make_certificate(const std::string& name) const {
    return write_certificate(folder(), name);
  }
};

TEST_F(Access, OnlyAGoodTokenOpensASeatAndNoneReachesTheLogOrTheFolder) {
  server::ServerOptions guarded = options();
  guarded.secrets = {secret('n'), secret('o')};
  guarded.log.level = server::LogLevel::debug;
  const LiveServer host(guarded);
  const std::string minted = host.create("m1").body["seats"][1]["token"];
  ASSERT_EQ(host.create("m2").status, 201);
  std::vector<std::string> hidden = guarded.secrets;
  const auto visit = [&](const client::Options& how) {
    if (!how.token.empty()) hidden.push_back(how.token.substr(how.token.rfind('.')));
    return play(host.address(), how).get();
  };

  EXPECT_EQ(visit({.match = "m1"}).notices.ending(), "token_missing");
  EXPECT_EQ(visit({.token = token('x', "m1")}).notices.ending(), "token_invalid");
  EXPECT_EQ(visit({.token = token('n', "m1", -1h)}).notices.ending(), "token_expired");
  EXPECT_EQ(visit({.match = "m2", .token = minted}).notices.ending(), "token_other_match");
  EXPECT_EQ(visit({.team = sim::Team{1}, .token = minted}).notices.ending(), "token_other_seat");
  EXPECT_EQ(visit({.token = token('n', "m3")}).notices.ending(), "unknown_match");
  EXPECT_EQ(visit({.token = minted}).status.team, sim::Team{2});
  EXPECT_EQ(visit({.token = token('o', "m2")}).status.verified_ticks, 60);
  EXPECT_EQ(host.metric(R"(phalanx_refusals_total{reason="token_expired"})"), 1);

  wait_until([&] { return host.metric("phalanx_matches") == 0; });
  host.wait_for_log("match 'm2': result stored");
  std::string written = host.log();
  EXPECT_THAT(written, HasSubstr("token_expired"));
  for (const auto& file : std::filesystem::directory_iterator(folder())) written += contents_of(file);
  for (const std::string& text : hidden) EXPECT_EQ(written.find(text), std::string::npos) << text;
}

TEST_F(Access, ListeningBeyondLoopbackNeedsASecretOrToBeAskedFor) {
  for (const char* host : {"127.0.0.1", "::1", "localhost"}) EXPECT_TRUE(server::check({.host = host}));
  EXPECT_THAT(server::check({.host = "0.0.0.0"}).error().message, HasSubstr("--open"));
  EXPECT_TRUE(server::check({.host = "0.0.0.0", .open = true}));
  EXPECT_TRUE(server::check({.host = "0.0.0.0", .secrets = {secret('s')}}));
  EXPECT_FALSE(server::check({.open = true, .admin = server::AdminOptions{.host = "0.0.0.0"}}));
  const server::AdminOptions wide{.host = "0.0.0.0", .bearer_token = secret('b')};
  EXPECT_THAT(server::check({.admin = wide}).error().message, HasSubstr("--admin-plain"));
  EXPECT_TRUE(server::check({.tls = server::TlsOptions{"crt", "key"}, .admin = wide}));
  EXPECT_THAT(server::check({.secrets = {"hunter2"}}).error().message, Not(HasSubstr("hunter2")));
}

TEST_F(Access, TlsCarriesALargeBattleAndItsRefusals) {
  const content::Scenario scenario = scenario_at("tests/bench/field-1k.toml");
  server::ServerOptions secure = options();
  secure.tls = make_certificate("ours");
  const client::Tls trusting{secure.tls->certificate_chain};
  const LiveServer host(secure, {scenario});

  EXPECT_EQ(play(host.address(), {.match = "other"}, trusting).get().notices.ending(), "unknown_match");
  EXPECT_FALSE(play(host.address()).get().status.joined);
  EXPECT_FALSE(play(host.address(), {}, client::Tls{make_certificate("theirs").certificate_chain})
                   .get()
                   .status.joined);
  const client::Ended ended = play(host.address(), {.zstd = false}, trusting).get().ended();
  EXPECT_TRUE(ended.verified);
  EXPECT_EQ(ended.hash, played_offline(scenario).hash());
}

TEST_F(Access, ATlsHandshakeThatStallsIsCutOffAndACrowdIsToldWhyInsideTls) {
  server::ServerOptions secure = options();
  secure.tls = make_certificate("ours");
  secure.limits.handshake_time = 20ms;
  {
    const LiveServer host(secure);
    EXPECT_EQ(RawClient(host.address(), "\x16\x03\x01").answer(), "");
    EXPECT_EQ(host.metric(R"(phalanx_refusals_total{reason="handshake_timeout"})"), 1);
  }
  secure.limits.handshake_time = 120s;
  secure.capacity.max_connections = 1;
  const LiveServer host(secure);
  const RawClient first(host.address());
  const client::Tls trusting{secure.tls->certificate_chain};
  EXPECT_EQ(play(host.address(), {.timing = {.reconnect_for = {}}}, trusting).get().notices.ending(),
            "too_many_connections");
}

TEST_F(Access, ARenewedCertificateGreetsNewClientsWhileOldOnesPlayOn) {
  server::ServerOptions secure = options();
  secure.tls = make_certificate("ours");
  secure.policy.wait_for_clients = 2;
  const client::Tls trusting_old{folder() / "old.crt"};
  std::filesystem::copy_file(secure.tls->certificate_chain, trusting_old.ca_file);
  const LiveServer host(secure, {served_scenario("quiet")});
  auto first = play(host.address(), {.timing = {.reconnect_for = {}}}, trusting_old);
  wait_until([&] { return host.metric("phalanx_clients") == 1; });

  const client::Tls trusting_new{make_certificate("ours").certificate_chain};
  host.wait_for_log("now using the new TLS certificate");
  EXPECT_FALSE(play(host.address(), {}, trusting_old).get().status.joined);
  EXPECT_TRUE(play(host.address(), {}, trusting_new).get().ended().verified);
  EXPECT_TRUE(first.get().ended().verified);
}

TEST_F(Access, AKeyThatIsNotTheCertificatesIsRefusedAtTheStart) {
  server::ServerOptions secure = options();
  secure.tls = {make_certificate("ours").certificate_chain, make_certificate("theirs").private_key};
  EXPECT_THAT(server::Server::open({}, secure).error().message, HasSubstr("theirs.key"));
}

TEST_F(Access, AStrangersTextStaysTextInBothLogFormats) {
  for (const bool json : {false, true}) {
    server::ServerOptions logging = options();
    logging.log.json = json;
    const LiveServer host(logging);
    EXPECT_EQ(RawClient(host.address(), hello_for("a\"\n\x1b[2J{}%v")).refusal().reason(),
              v1::REASON_UNKNOWN_MATCH);
    host.wait_for_log("{}%v");
    EXPECT_THAT(host.log(), Not(HasSubstr("\x1b")));
    std::istringstream lines(host.log());
    for (std::string line; std::getline(lines, line);) {
      const std::string time = json ? Json::parse(line).at("time").get<std::string>() : line.substr(0, 24);
      EXPECT_THAT(time, ::testing::MatchesRegex("[-0-9]{10}T[0-9:.]{12}Z"));
    }
  }
}

}  // namespace
}  // namespace phalanx::testing
