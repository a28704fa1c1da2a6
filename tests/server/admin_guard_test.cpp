#include <cstring>

#include "admin/routes.hpp"
#include "server/admin_fixture.hpp"

namespace phalanx::server {
namespace {

class Guard : public AdminTest {
 protected:
  static constexpr const char* order = R"({"id": "m1", "scenario": "named"})";
  static constexpr const char* post_head =
      "POST /v1/matches HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";
};

TEST_F(Guard, WithoutABearerTokenItListensOnLoopbackAlone) {
  for (const char* name : {"127.0.0.1", "127.8.0.1", "::1", "LocalHost"})
    EXPECT_TRUE(is_loopback(name)) << name;
  for (const char* name : {"", "::", "128.0.0.1", "127.0.0.1.example", "localhost.example"})
    EXPECT_FALSE(is_loopback(name)) << name;
  const auto opened = open({.host = "0.0.0.0"});
  ASSERT_FALSE(opened);
  EXPECT_THAT(opened.error().message, HasSubstr("needs a bearer token"));
}

TEST_F(Guard, ABearerTokenThatNoHeaderCouldCarryIsRefusedAtTheStart) {
  for (const char* token : {"sesame ", "sesame\n", "ses%41me"}) {
    const auto opened = open({.bearer_token = token});
    ASSERT_FALSE(opened);
    EXPECT_THAT(opened.error().message, AllOf(HasSubstr("printable ASCII"), Not(HasSubstr("ses"))));
  }
}

TEST_F(Guard, ASecondServerCannotShareThePort) {
  const auto opened = open({.port = admin->port()});
  ASSERT_FALSE(opened);
  EXPECT_THAT(opened.error().message, HasSubstr("in use"));
}

TEST_F(Guard, WithABearerTokenEveryRouteButTheProbesNeedsIt) {
  options.bearer_token = "sesame";
  restart();
  for (const AdminRoute& route : admin_routes()) {
    const bool is_probe = route.path == "/healthz" || route.path == "/readyz";
    for (const std::string offered :
         {"", "Bearer", "Bearer sesam", "Bearer sesame2", "Basic sesame", "sesame"}) {
      const Reply reply =
          call(std::string(route.method), std::string(route.path), "", "Authorization: " + offered + "\r\n");
      EXPECT_EQ(reply.status, is_probe ? 200 : 401) << route.path;
      EXPECT_THAT(reply.text, Not(HasSubstr("sesam")));
    }
  }
  const std::string headers =
      "Authorization: bearer sesame\r\nHost: game.example\r\nOrigin: http://game.example\r\n";
  EXPECT_THAT(call("POST", "/v1/matches", order, headers).error(), StartsWith("415"));
  EXPECT_EQ(call("POST", "/v1/matches", order, headers + "Content-Type: application/json\r\n").status, 201);
  EXPECT_EQ(call("POST", "/v1/matches/m1/pause", "", headers).status, 200);
}

TEST_F(Guard, WithoutOneWhatAWebPageCouldSendIsRefused) {
  const std::string is_json = "Content-Type: application/json; charset=utf-8\r\n";
  for (const auto& [headers, error] : std::vector<std::pair<std::string, std::string>>{
           {is_json + "Host: localhost\r\nOrigin: null\r\n", "403 forbidden"},
           {is_json + "Host: page.example:80\r\n", "403 forbidden"},
           {is_json, "403 forbidden"},
           {"Host: localhost\r\nContent-Type: text/plain; application/json\r\n",
            "415 unsupported_media_type"},
           {"Host: localhost\r\n", "415 unsupported_media_type"}}) {
    EXPECT_THAT(call("POST", "/v1/matches", order, headers).error(), StartsWith(error));
    EXPECT_THAT(call("POST", "/v1/matches/m1/end", "", headers).error(), StartsWith(error));
  }
  EXPECT_THAT(call("GET", "/v1/matches", "", "Host: page.example\r\n").error(), StartsWith("403"));
  EXPECT_THAT(host.matches, IsEmpty());
  EXPECT_EQ(call("POST", "/v1/matches", order, is_json + "Host: [::1]:7001\r\n").status, 201);
}

TEST_F(Guard, TheBodyOfARefusedRequestIsNeverTakenForTheNextRequest) {
  const std::string inner =
      post_head + ("Content-Length: " + std::to_string(std::strlen(order))) + "\r\n\r\n" + order;
  EXPECT_EQ(call("POST", "/v1/matches", inner, "Host: localhost\r\nOrigin: null\r\n").status, 403);
  admin.reset();
  EXPECT_THAT(host.matches, IsEmpty());
}

TEST_F(Guard, AnUnknownPathMethodOrKeyIsNamed) {
  EXPECT_THAT(call("GET", "/v2/matches").error(), StartsWith("404 no_such_route"));
  EXPECT_THAT(call("POST", "/" + std::string(8000, 'a')).error(), StartsWith("404 no_such_route"));
  EXPECT_THAT(call("DELETE", "/v1/matches").head, AllOf(HasSubstr("405"), HasSubstr("Allow: POST, GET")));
  EXPECT_THAT(call("GET", "/v1/matches?limit=1").error(), HasSubstr("unknown key 'limit'"));
  EXPECT_THAT(call("POST", "/v1/matches?seed=1", order).error(), HasSubstr("unknown key 'seed'"));
  EXPECT_THAT(call("POST", "/v1/matches/m1/end", R"({"winner": 1})").error(),
              HasSubstr("unknown key 'winner'"));
}

TEST_F(Guard, ABodyThatIsNoSoundJsonObjectIsRefused) {
  std::string many = R"({"a": [0)";
  for (int n = 0; n < 250'000; ++n) many += ",0";
  for (const auto& [body, complaint] : std::vector<std::pair<std::string, std::string>>{
           {R"({"id": })", "not valid JSON, at byte 8"},
           {"{} {}", "not valid JSON"},
           {"{\"id\": \"\xFF\"}", "not valid JSON"},
           {"[]", "must be a JSON object"},
           {"null", "cannot be null"},
           {R"({"id": "a", "id": "b"})", "'id' is given twice"},
           {std::string(1'000'000, '['), "nested more than 8 deep"},
           {many, "limit of 250000 values"}}) {
    EXPECT_THAT(call("POST", "/v1/matches", body).error(),
                AllOf(StartsWith("400 invalid_request"), HasSubstr(complaint)));
  }
}

TEST_F(Guard, ABodyMayComeInChunksButHasALimitEitherWay) {
  const std::string chunked = post_head + std::string("Transfer-Encoding: chunked\r\n\r\n");
  const auto padded = [](std::size_t size) { return order + std::string(size - std::strlen(order), ' '); };
  EXPECT_THAT(exchange(post_head + std::string("Content-Length: 4194305\r\n\r\n")).error(),
              StartsWith("413 body_too_large"));
  EXPECT_THAT(exchange(chunked + "400001\r\n" + padded(0x400001) + "\r\n0\r\n\r\n").error(),
              StartsWith("413"));
  EXPECT_THAT(exchange(post_head + std::string("Content-Encoding: gzip\r\n\r\n")).error(), StartsWith("415"));
  EXPECT_EQ(exchange(chunked + "400000\r\n" + padded(0x400000) + "\r\n0\r\n\r\n").status, 201);
}

TEST_F(Guard, MalformedOrEndlessHeadsAreRefusedAndRangesIgnored) {
  std::string head = "GET /healthz HTTP/1.1\r\n";
  EXPECT_EQ(exchange(head + "Range: bytes=9000-9001,3-4\r\n\r\n").status, 200);
  EXPECT_THAT(exchange(head + "Range: bytes=9000-9001,9000-,4-3\r\n\r\n").head, HasSubstr("HTTP/1.1 4"));
  EXPECT_THAT(exchange("hello\r\n\r\n").error(), StartsWith("400 bad_request"));
  while (head.size() <= 16'384) head += "Padding: 0123456789\r\n";
  EXPECT_THAT(exchange(head + "\r\n").error(), StartsWith("400 bad_request"));
}

TEST_F(Guard, ARequestThatStallsIsGivenUp) {
  options.patience = std::chrono::milliseconds(100);
  restart();
  EXPECT_EQ(exchange("").status, 0);
  EXPECT_THAT(exchange(post_head).error(), StartsWith("400 bad_request"));
  EXPECT_THAT(exchange(post_head + std::string("Content-Length: 9\r\n\r\n{")).error(),
              StartsWith("400 bad_request"));
}

}  // namespace
}  // namespace phalanx::server
