#include <gmock/gmock.h>

#include "phalanx/server/server.hpp"
#include "shell/advertised.hpp"
#include "shell/proxies.hpp"
#include "shell/websocket.hpp"
#include "websocket_frames.hpp"

namespace phalanx::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

/// The transport with no socket, so that the test decides how bytes are split and when they come.
class WebSocketBytes : public ::testing::Test {
 protected:
  std::string decode(std::string_view wire) {
    std::string scratch;
    return std::string(transport->decode(wire, now, scratch).payload);
  }

  std::string write(std::size_t most_bytes = std::string::npos, bool is_closing = false) {
    std::array<boost::asio::const_buffer, 8> room;
    std::string wire;
    for (const auto& buffer : std::span(room).first(transport->encode(queue, is_closing, room).value_or(0)))
      wire.append(static_cast<const char*>(buffer.data()), std::min(buffer.size(), most_bytes - wire.size()));
    transport->on_written(queue, wire.size());
    return wire;
  }

  std::string answer_to(const std::string& request) {
    transport = server::make_websocket_transport(limits, origins);
    decode(request);
    return write();
  }

  void open() { ASSERT_THAT(answer_to(std::string(upgrade_request) + "\r\n"), StartsWith("HTTP/1.1 101 ")); }

  static std::string frames_of(const std::vector<std::string>& payloads) {
    std::string frames;
    for (const std::string& payload : payloads) proto::append_frame(frames, payload);
    return frames;
  }

  [[nodiscard]] std::string refusal() const {
    const server::Transport::Stop* stop = transport->stop();
    return stop == nullptr ? "" : stop->rejection.value_or(server::Rejection()).reason;
  }

  server::Limits limits;
  server::Origins origins;
  server::Time now;
  server::PeerQueue queue;
  std::unique_ptr<server::Transport> transport = server::make_websocket_transport(limits, origins);
};

TEST_F(WebSocketBytes, ARequestAndItsMessagesMayComeAByteAtATime) {
  const std::string large(300, 'x');
  std::string frames;
  for (const char byte : std::string(upgrade_request) + "\r\n" + masked_frame(binary_frame, "hello") +
                             masked_frame(binary_frame, large))
    frames += decode({&byte, 1});
  EXPECT_EQ(frames, frames_of({"hello", large}));
  EXPECT_THAT(write(), HasSubstr("\r\nSec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
}

TEST_F(WebSocketBytes, ABadRequestGetsAStatusAndItsCause) {
  const auto with = [](const std::string& old_text, const std::string& new_text) {
    std::string request = std::string(upgrade_request) + "\r\n";
    return request.replace(request.find(old_text), old_text.size(), new_text);
  };
  const auto says = [](int status, const std::string& cause) {
    return ::testing::AllOf(StartsWith("HTTP/1.1 " + std::to_string(status)), HasSubstr(cause));
  };
  EXPECT_THAT(answer_to(with("Connection: Upgrade", "connection: keep-alive, upgrade")), says(101, "Accept"));
  EXPECT_THAT(answer_to(with("GET", "POST")), says(426, "WebSocket clients"));
  EXPECT_THAT(answer_to(with("HTTP/1.1", "HTTP/1.0")), says(426, "a proxy must speak HTTP/1.1"));
  EXPECT_THAT(answer_to(with("Version: 13", "Version: 8")), says(426, "must be 13"));
  EXPECT_THAT(answer_to(with("dGhl", "")), says(400, "16 bytes"));
  EXPECT_THAT(answer_to(with("Host:", "Host")), says(400, "not HTTP"));
  EXPECT_THAT(answer_to(with("Host", "Cookie: " + std::string(30'000, 'c') + "\r\nHost")),
              says(101, "Accept"));
  EXPECT_THAT(answer_to("GET /" + std::string(40'000, 'x')), says(431, "32 KiB"));
  EXPECT_THAT(answer_to(with("Host", "Origin: http://server.example.com\r\nHost")),
              says(403, "--ws-origins"));
  EXPECT_EQ(decode(masked_frame(binary_frame, "hello")), "");
}

TEST_F(WebSocketBytes, TheFirstMessageHasTheLimitOfAHello) {
  const std::string hello(server::max_hello_bytes, 'x');
  open();
  EXPECT_EQ(decode(masked_frame(binary_frame, hello) + masked_frame(binary_frame, hello + "x")),
            frames_of({hello, hello + "x"}));
  open();
  EXPECT_EQ(decode(masked_frame(binary_frame, hello + "x").substr(0, 20)), "");
  EXPECT_EQ(refusal(), "bad_frame");
}

TEST_F(WebSocketBytes, EachFrameIsOneMessageHoweverLittleTheSocketTakes) {
  const std::vector<std::string> payloads{
      "a", std::string(125, 'b'), std::string(126, 'c'), std::string(65'535, 'd'), std::string(65'536, 'e'),
      "f"};
  std::string expected;
  for (const std::string& payload : payloads) expected += unmasked_frame(binary_frame, payload);
  for (const std::size_t bytes_a_write : {1, 3, 128, 1'000'000}) {
    open();
    queue = {{std::make_shared<std::string>(frames_of(payloads)),
              std::make_shared<std::string>(frames_of({"g"}))}};
    std::string wire;
    while (!queue.messages.empty()) wire += write(bytes_a_write);
    EXPECT_EQ(wire, expected + unmasked_frame(binary_frame, "g"));
    EXPECT_EQ(queue.total_taken_bytes, frames_of(payloads).size() + 2);
  }
}

TEST_F(WebSocketBytes, APayloadIsWrittenFromTheBytesThatClientsShare) {
  open();
  const server::Bytes tick = std::make_shared<std::string>(frames_of({"tick"}));
  queue.messages.push_back(tick);
  std::array<boost::asio::const_buffer, 8> room;
  ASSERT_EQ(transport->encode(queue, false, room), 2);
  EXPECT_EQ(room[1].data(), tick->data() + 1);
}

TEST_F(WebSocketBytes, APongOrACloseWaitsForTheMessageThatHasBegunAndForNoOther) {
  open();
  queue.messages.push_back(std::make_shared<std::string>(frames_of({"first", "second", "third"})));
  std::string wire = write(1);
  decode(masked_frame(ping_frame, "p"));
  wire += write(12);
  decode(masked_frame(close_frame, "\x03\xe8"));
  wire += write();
  wire += write();
  EXPECT_EQ(wire, unmasked_frame(binary_frame, "first") + unmasked_frame(pong_frame, "p") +
                      unmasked_frame(binary_frame, "second") + unmasked_frame(close_frame, "\x03\xe8"));
  EXPECT_TRUE(queue.messages.empty());
}

TEST_F(WebSocketBytes, TheServersCloseIsItsLastFrameAndAwaitsTheClients) {
  open();
  EXPECT_EQ(write(100, /*is_closing=*/true), unmasked_frame(close_frame, "\x03\xe8"));
  decode(masked_frame(ping_frame, "late"));
  EXPECT_TRUE(transport->awaits_close());
  decode(masked_frame(close_frame, "\x03\xe8"));
  EXPECT_FALSE(transport->awaits_close());
  EXPECT_EQ(write(100, /*is_closing=*/true), "");
}

TEST_F(WebSocketBytes, ARefusalWhoseReasonHasNoNameStillEndsInAClose) {
  open();
  v1::ServerMessage message;
  message.mutable_refusal()->set_reason(static_cast<v1::Reason>(1000));
  queue.messages.push_back(std::make_shared<std::string>(frames_of({message.SerializeAsString()})));
  write();
  EXPECT_EQ(write(100, /*is_closing=*/true), unmasked_frame(close_frame, "\x03\xf0"));
}

TEST_F(WebSocketBytes, TheReasonOfACloseIsJudgedAlikeWhereverItIsSplit) {
  const auto close_with = [this](const std::string& payload, std::size_t cut) {
    open();
    const std::string wire = masked_frame(binary_frame, "hello") + masked_frame(close_frame, payload);
    const std::string frames = decode(wire.substr(0, cut));
    EXPECT_EQ(frames + decode(wire.substr(cut)), frames_of({"hello"}));
  };
  for (std::size_t cut = 0; cut <= 25; ++cut) {
    SCOPED_TRACE(cut);
    close_with("\x03\xe8終了", cut);
    EXPECT_EQ(refusal(), "");
    EXPECT_EQ(write(), unmasked_frame(close_frame, "\x03\xe8終了"));
    close_with("\x03\xe8\xff quit", cut);
    EXPECT_EQ(refusal(), "bad_frame");
    EXPECT_EQ(write(100, /*is_closing=*/true), unmasked_frame(close_frame, "\x03\xea"));
  }
}

TEST_F(WebSocketBytes, PingsAndFragmentsHaveTheLimitOfMessagesInASecond) {
  limits.max_messages_per_second = 2;
  open();
  decode(masked_frame(ping_frame, "") + masked_frame(first_fragment, ""));
  now += std::chrono::seconds(1);
  decode(masked_frame(pong_frame, "") + masked_frame(middle_fragment, ""));
  EXPECT_EQ(refusal(), "");
  decode(masked_frame(middle_fragment, ""));
  EXPECT_EQ(refusal(), "flooding");
}

TEST_F(WebSocketBytes, PongsThatNobodyReadsDoNotPileUp) {
  open();
  for (int i = 0; i < 600; ++i) decode(masked_frame(ping_frame, std::string(125, 'p')));
  EXPECT_EQ(refusal(), "too_slow");
  EXPECT_LT(write().size(), 66'000);
}

TEST(WebSocketOrigins, WithNoSecretOnlyAProgramOrAPageOnLoopbackPasses) {
  const server::Origins origins = *server::Origins::parse({}, false);
  EXPECT_TRUE(origins.allow(std::nullopt));
  for (const char* good : {"http://localhost", "https://localhost:8443", "http://127.0.0.1:3000",
                           "http://[::1]:3000", "http://[::1]"})
    EXPECT_TRUE(origins.allow(good)) << good;
  for (const char* bad :
       {"", "null", "file://", "localhost", "https://game.example", "http://localhost.game.example",
        "http://127.0.0.1.game.example", "http://localhost@game.example", "http://localhost:80@game.example",
        "http://game.example/localhost", "http://0.0.0.0"})
    EXPECT_FALSE(origins.allow(bad)) << bad;
}

TEST(WebSocketOrigins, ANamedSiteMatchesInSchemeHostAndPortHoweverItIsWritten) {
  for (const bool has_secret : {false, true}) {
    const server::Origins origins =
        *server::Origins::parse({"HTTPS://Game.Example:443/", "app://bundle"}, has_secret);
    for (const char* good : {"https://game.example", "app://bundle", "http://localhost"})
      EXPECT_TRUE(origins.allow(good)) << good;
    for (const char* bad :
         {"http://game.example", "https://game.example:8443", "https://a.game.example", "null"})
      EXPECT_FALSE(origins.allow(bad)) << bad;
  }
  EXPECT_TRUE(server::Origins::parse({"*"}, false)->allow("null"));
  EXPECT_TRUE(server::Origins::parse({}, true)->allow("https://game.example"));
}

TEST(WebSocketProxies, TheClientIsTheFirstAddressFromTheRightThatIsNoProxy) {
  const server::Proxies proxies = *server::Proxies::parse({"10.1.2.3/8", "192.0.2.7", "fd00::/8"});
  const auto client = [&](const char* peer, const char* header) {
    return proxies.client_of(boost::asio::ip::make_address(peer), header).to_string();
  };
  EXPECT_EQ(client("10.9.9.9", "198.51.100.9, 198.51.100.1,192.0.2.7 , fd00::1"), "198.51.100.1");
  EXPECT_EQ(client("::ffff:10.0.0.1", "198.51.100.1:4711"), "198.51.100.1");
  EXPECT_EQ(client("fd00::1", "[2001:db8::1]:4711"), "2001:db8::1");
  EXPECT_EQ(client("10.0.0.1", "10.0.0.3, 10.0.0.2"), "10.0.0.3");
  EXPECT_EQ(client("10.0.0.1", "198.51.100.1, unknown"), "10.0.0.1");
  EXPECT_EQ(client("10.0.0.1", ""), "10.0.0.1");
  EXPECT_EQ(client("192.0.2.8", "198.51.100.1"), "192.0.2.8");
}

TEST(WebSocketSettings, ThoseThatCouldNotWorkAreRefusedByName) {
  const auto fault = [](const server::WebSocketOptions& websocket) {
    const sim::Result<> checked = server::check({.websocket = websocket});
    return checked ? "" : checked.error().message;
  };
  for (const char* bad :
       {"game.example", "https://game.example/play", "https://*.example", "wss://game.example", "null", ""})
    EXPECT_THAT(fault({.origins = {bad}}), StartsWith("--ws-origins: ")) << bad;
  for (const char* bad :
       {"proxy.example", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/8x", "::/129", "10.0.0.1:80", ""})
    EXPECT_THAT(fault({.proxies = {bad}}), StartsWith("--ws-proxies: ")) << bad;
  EXPECT_THAT(fault({.advertise = "wss://game.example"}), StartsWith("--advertise-ws: "));
  EXPECT_THAT(fault({.host = "0.0.0.0"}), HasSubstr("--open"));
}

TEST(WebSocketSettings, TheAdvertisedAddressIsTheGivenOneOrElseNoWildcard) {
  const auto advertised = [](const server::WebSocketOptions& websocket) {
    return server::advertised_addresses({.websocket = websocket}, 7, 8, false, 9).websocket;
  };
  EXPECT_EQ(advertised({}), "127.0.0.1:9");
  EXPECT_EQ(advertised({.host = "::"}), "");
  EXPECT_EQ(advertised({.host = "::", .advertise = "game.example:443"}), "game.example:443");
}

}  // namespace
}  // namespace phalanx::testing
