#include "certificates.hpp"
#include "websocket_client.hpp"

namespace phalanx::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// Each test runs plain and with TLS.
// NOLINTNEXTLINE(misc-multiple-inheritance): GoogleTest gives a fixture a parameter in this way.
class WebSockets : public InAFolder, public ::testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    InAFolder::SetUp();
    chosen = options();
    chosen.websocket.emplace();
    chosen.policy.wait_for_clients = 100;
    chosen.limits.handshake_time = chosen.limits.idle_time = 120s;
    chosen.grace = 0s;
    if (GetParam()) chosen.tls = write_certificate(folder(), "ours");
  }

  static WebSocketClient connect(const LiveServer& host, const WebSocketClient::Headers& headers = {}) {
    return {host.process().websocket_port(), GetParam(), headers};
  }

  [[nodiscard]] std::optional<client::Tls> trust() const {
    return chosen.tls ? std::optional(client::Tls{chosen.tls->certificate_chain}) : std::nullopt;
  }

  static double refusals(const LiveServer& host, const std::string& reason) {
    return host.metric("phalanx_refusals_total{reason=\"" + reason + "\"}");
  }

  /// A ping of the protocol, which a field that nobody knows pads to this size.
  static std::string padded_ping(std::size_t bytes) {
    v1::ClientMessage message;
    message.mutable_ping()->set_stamp(7);
    std::string& padding =
        *v1::ClientMessage::GetReflection()->MutableUnknownFields(&message)->AddLengthDelimited(999);
    padding.resize(bytes);
    padding.resize(bytes - (message.ByteSizeLong() - bytes));
    EXPECT_EQ(message.ByteSizeLong(), bytes);
    return message.SerializeAsString();
  }

  static bool is_answered(WebSocketClient& client) {
    client.send(padded_ping(20));
    return client.await(v1::ServerMessage::kPong).pong().stamp() == 7;
  }

  server::ServerOptions chosen;
};

INSTANTIATE_TEST_SUITE_P(Over, WebSockets, ::testing::Bool(),
                         [](const auto& has_tls) { return has_tls.param ? "Tls" : "Plain"; });

TEST_P(WebSockets, AWebSocketMirrorATcpMirrorAndALockstepClientEndOnOneHash) {
  const content::Scenario scenario = scenario_at("tests/bench/field-1k.toml");
  chosen.policy.wait_for_clients = 3;
  chosen.limits.max_send_queue_bytes = std::size_t{1} << 30U;
  // The snapshot then goes in parts, each of which is a message.
  chosen.limits.max_server_frame_bytes = 4096;
  const LiveServer host(chosen, {scenario});
  auto mirror = play(host.address(), {.mode = client::Mode::mirror}, trust());
  auto lockstep = play(host.address(), {.mode = client::Mode::lockstep}, trust());
  WebSocketClient browser = connect(host);
  const std::array clients{browser.play({.mode = client::Mode::mirror, .zstd = false}), mirror.get(),
                           lockstep.get()};
  const sim::Battle offline = played_offline(scenario);
  for (const Played& played : clients) {
    EXPECT_EQ(played.status.verified_ticks, offline.tick().count);
    EXPECT_EQ(played.ended().hash, offline.hash());
  }
  EXPECT_EQ(browser.ending().code, 1000);
}

TEST_P(WebSockets, EachBadMessageClosesItsOwnConnectionAndSaysWhy) {
  struct Case {
    std::string name;
    std::string bytes;
    v1::Reason reason = v1::REASON_BAD_FRAME;
    int code = 1002;
  };
  const std::string half(std::size_t{128} << 10U, 'x');
  const std::vector<Case> cases{
      {"text", masked_frame(text_frame, "hello"), v1::REASON_BAD_FRAME, 1003},
      {"text that is not UTF-8", masked_frame(text_frame, "\xff"), v1::REASON_BAD_FRAME, 1003},
      {"oversized", masked_frame(binary_frame, half + half + "x"), v1::REASON_BAD_FRAME, 1009},
      {"a claim of exabytes", "\x82\xff\x7f\xff\xff\xff\xff\xff\xff\xffmaskx", v1::REASON_BAD_FRAME, 1009},
      {"oversized in fragments",
       masked_frame(first_fragment, half) + masked_frame(middle_fragment, half) +
           masked_frame(last_fragment, "x"),
       v1::REASON_BAD_FRAME, 1009},
      {"a fragment of nothing", masked_frame(last_fragment, "x")},
      {"a message inside another", masked_frame(first_fragment, "x") + masked_frame(binary_frame, "x")},
      {"a fragmented ping", masked_frame(0x09, "x")},
      {"a long ping", masked_frame(ping_frame, std::string(126, 'x'))},
      {"no mask", unmasked_frame(binary_frame, "x")},
      {"an extension's bit", masked_frame(0xc2, "x")},
      {"an unknown opcode", masked_frame(0x83, "x")},
      {"a close with a reserved code", masked_frame(close_frame, "\x03\xed")},
      {"no protobuf", masked_frame(binary_frame, "\xff\xff\xff"), v1::REASON_MALFORMED, 1007},
      {"a length in front", masked_frame(binary_frame, framed(mirror_hello())), v1::REASON_MALFORMED, 1007},
      {"empty", masked_frame(binary_frame, ""), v1::REASON_MALFORMED, 1007}};
  const LiveServer host(chosen, {served_scenario("quiet")});
  WebSocketClient bystander = connect(host);
  ASSERT_TRUE(bystander.join());
  for (const Case& each : cases) {
    for (const std::string moment : {"before", "with", "after"}) {
      SCOPED_TRACE(each.name + ", " + moment + " the hello");
      const std::string reason = each.reason == v1::REASON_BAD_FRAME ? "bad_frame" : "malformed";
      const double counted = refusals(host, reason);
      WebSocketClient client = connect(host);
      if (moment == "after") {
        ASSERT_TRUE(client.join());
      }
      const std::string hello = masked_frame(binary_frame, spectator_hello().SerializeAsString());
      client.send_raw((moment == "with" ? hello : "") + each.bytes);
      const WebSocketClient::Ending ending = client.ending();
      EXPECT_EQ(ending.refusal.reason(), each.reason);
      EXPECT_EQ(ending.code, each.code);
      EXPECT_EQ(ending.reason, reason);
      wait_until([&] { return refusals(host, reason) == counted + 1; });
      EXPECT_TRUE(is_answered(bystander));
    }
  }
  wait_until([&] { return host.metric("phalanx_clients") == 1 && host.metric("phalanx_connections") == 1; });
}

TEST_P(WebSockets, TheLargestMessageMayComeInFragmentsWithPingsBetweenThem) {
  const LiveServer host(chosen, {served_scenario("quiet")});
  WebSocketClient client = connect(host);
  const std::string message = padded_ping(chosen.limits.max_client_frame_bytes);
  // The message begins on the acceptor's thread, and ends on the match's.
  client.send_raw(masked_frame(binary_frame, spectator_hello().SerializeAsString()) +
                  masked_frame(first_fragment, message.substr(0, 24)));
  ASSERT_TRUE(client.await(v1::ServerMessage::kWelcome).has_welcome());
  client.send_raw(masked_frame(ping_frame, "one") +
                  masked_frame(middle_fragment, message.substr(24, 130'976)) +
                  masked_frame(pong_frame, "unasked") + masked_frame(ping_frame, "") +
                  masked_frame(last_fragment, message.substr(131'000)));
  EXPECT_EQ(client.await(v1::ServerMessage::kPong).pong().stamp(), 7);
  EXPECT_THAT(client.pongs, ElementsAre("one", ""));
}

TEST_P(WebSockets, ACloseIsAnsweredAndFreesTheSeat) {
  const LiveServer host(chosen, {served_scenario("quiet")});
  EXPECT_TRUE(connect(host).close());
  v1::ClientMessage hello = mirror_hello();
  hello.mutable_hello()->set_team(1);
  WebSocketClient first = connect(host);
  ASSERT_TRUE(first.join(hello));
  EXPECT_FALSE(connect(host).join(hello));
  EXPECT_TRUE(first.close());
  wait_until([&] { return host.metric("phalanx_connections") == 0; });
  EXPECT_TRUE(connect(host).join(hello));
}

TEST_P(WebSockets, TokensAndTheServersEndGiveTheRefusalsOfTcp) {
  chosen.secrets = {std::string(32, 's')};
  LiveServer host(chosen);
  WebSocketClient stranger = connect(host, {{"Origin", "https://any.example"}});
  stranger.send(mirror_hello());
  const WebSocketClient::Ending refused = stranger.ending();
  EXPECT_EQ(refused.refusal.reason(), v1::REASON_TOKEN_MISSING);
  EXPECT_EQ(refused.code, 1008);

  v1::ClientMessage hello = mirror_hello();
  hello.mutable_hello()->set_token(host.create("m").body.at("seats").at(0).at("token").get<std::string>());
  WebSocketClient player = connect(host);
  ASSERT_TRUE(player.join(hello));
  host.stop();
  const WebSocketClient::Ending suspended = player.ending();
  EXPECT_EQ(suspended.refusal.reason(), v1::REASON_SUSPENDED);
  EXPECT_EQ(suspended.code, 1012);
}

TEST_P(WebSockets, ASilentClientIsDroppedAsOverTcp) {
  chosen.limits.idle_time = 100ms;
  const LiveServer host(chosen, {served_scenario("quiet")});
  WebSocketClient client = connect(host);
  ASSERT_TRUE(client.join());
  const WebSocketClient::Ending ending = client.ending();
  EXPECT_EQ(ending.refusal.reason(), v1::REASON_IDLE);
  EXPECT_EQ(ending.code, 1013);
}

TEST_P(WebSockets, ARequestThatStallsIsCutOff) {
  chosen.limits.handshake_time = 20ms;
  const LiveServer host(chosen);
  const client::Address address{"127.0.0.1", host.process().websocket_port()};
  EXPECT_EQ(RawClient(address, GetParam() ? "\x16\x03\x01" : upgrade_request).answer(), "");
  EXPECT_EQ(refusals(host, "handshake_timeout"), 1);
}

TEST_P(WebSockets, BothPortsCountAgainstOneLimit) {
  chosen.capacity.max_connections = 1;
  const LiveServer host(chosen);
  const RawClient first(host.address());
  wait_until([&] { return host.metric("phalanx_connections") == 1; });
  const WebSocketClient::Ending ending = connect(host).ending();
  EXPECT_EQ(ending.refusal.reason(), v1::REASON_TOO_MANY_CONNECTIONS);
  EXPECT_EQ(ending.code, 1013);
}

TEST_P(WebSockets, AClientOfAnotherKindIsToldWhatThePortIsFor) {
  const LiveServer host(chosen);
  const client::Address address{"127.0.0.1", host.process().websocket_port()};
  const std::string page = RawClient(address, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").answer();
  EXPECT_THAT(page, StartsWith(GetParam() ? "HTTP/1.1 400 " : "HTTP/1.1 426 "));
  EXPECT_THAT(page, HasSubstr(GetParam() ? "wss://" : "WebSocket clients"));
  EXPECT_EQ(play(address, {}, trust()).get().notices.ending(), "malformed");
  host.wait_for_log("not_websocket: this port is for WebSocket; over TCP, use the port of --listen");
}

TEST_P(WebSockets, WithNoSecretOnlyLoopbackAndNamedPagesConnect) {
  chosen.websocket = {.origins = {"https://game.example"}};
  const LiveServer host(chosen, {served_scenario("quiet")});
  EXPECT_TRUE(connect(host, {{"Origin", "http://localhost:5173"}}).join());
  EXPECT_TRUE(connect(host, {{"Origin", "https://game.example"}}).join());
  EXPECT_FALSE(connect(host, {{"Origin", "https://other.example"}}).is_open);
  EXPECT_FALSE(connect(host, {{"Origin", "null"}}).is_open);
  EXPECT_FALSE(connect(host, {{"Origin", "http://localhost"}, {"Origin", "https://other.example"}}).is_open);
  wait_until([&] { return refusals(host, "origin_not_allowed") == 3; });
  host.wait_for_log("pages from 'https://other.example' may not connect; the server's --ws-origins");
}

TEST_P(WebSockets, BehindANamedProxyEachClientHasItsOwnLimitAndItsAddressInTheLog) {
  chosen.websocket = {.proxies = {"127.0.0.0/8"}};
  chosen.capacity.max_connections_per_address = 1;
  const LiveServer host(chosen, {served_scenario("quiet")});
  WebSocketClient first = connect(host, {{"X-Forwarded-For", "192.0.2.1"}});
  WebSocketClient second = connect(host, {{"X-Forwarded-For", "192.0.2.1, 192.0.2.2"}});
  WebSocketClient unnamed = connect(host);
  EXPECT_TRUE(first.join() && second.join() && unnamed.join());
  EXPECT_EQ(host.metric("phalanx_connections"), 3);

  // The first header is the client's own, and the proxy has added the second.
  const WebSocketClient::Headers again{{"X-Forwarded-For", "192.0.2.9"}, {"X-Forwarded-For", "192.0.2.1"}};
  EXPECT_EQ(connect(host, again).ending().refusal.reason(), v1::REASON_TOO_MANY_FROM_ADDRESS);
  host.wait_for_log("from 192.0.2.1 refused, too_many_from_address");
  EXPECT_EQ(connect(host).ending().refusal.reason(), v1::REASON_TOO_MANY_FROM_ADDRESS);
  EXPECT_TRUE(first.close());
  wait_until([&] { return host.metric("phalanx_connections") == 2; });
  EXPECT_TRUE(connect(host, again).join());
}

TEST_P(WebSockets, NobodyButANamedProxyCanClaimAnotherAddress) {
  chosen.websocket = {.proxies = {"192.0.2.0/24"}};
  chosen.capacity.max_connections_per_address = 1;
  const LiveServer host(chosen, {served_scenario("quiet")});
  WebSocketClient first = connect(host, {{"X-Forwarded-For", "198.51.100.1"}});
  ASSERT_TRUE(first.join());
  EXPECT_EQ(connect(host, {{"X-Forwarded-For", "198.51.100.2, 192.0.2.1"}}).ending().refusal.reason(),
            v1::REASON_TOO_MANY_FROM_ADDRESS);
  host.wait_for_log("from 127.0.0.1 refused");
}

TEST_P(WebSockets, AnotherServerSendsEachClientToTheOwnersPortForItsTransport) {
  const LiveServer owner(chosen);
  ASSERT_EQ(owner.create("m").status, 201);
  server::ServerOptions tcp_only = chosen;
  tcp_only.websocket.reset();
  const LiveServer without_websocket(tcp_only);
  EXPECT_EQ(without_websocket.process().websocket_port(), 0);
  ASSERT_EQ(without_websocket.create("n").status, 201);
  chosen.resumes = false;
  const LiveServer other(chosen);
  const auto refusal_for = [&](const std::string& match) {
    v1::ClientMessage hello = mirror_hello();
    hello.mutable_hello()->set_match(match);
    WebSocketClient client = connect(other);
    client.send(hello);
    return client.ending().refusal;
  };

  const std::string address = "127.0.0.1:" + std::to_string(owner.process().websocket_port());
  EXPECT_EQ(refusal_for("m").address(), address);
  const Json error = other.get("/v1/matches/m").body.at("error");
  EXPECT_EQ(error.at("websocket_address"), address);
  EXPECT_EQ(error.at("address"), to_string(owner.address()));
  EXPECT_EQ(refusal_for("n").reason(), v1::REASON_SUSPENDED);
  EXPECT_EQ(refusal_for("n").address(), "");
  EXPECT_FALSE(other.get("/v1/matches/n").body.at("error").contains("websocket_address"));
}

}  // namespace
}  // namespace phalanx::testing
