#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace phalanx::http {
class Client;
}  // namespace phalanx::http

namespace phalanx::tools::load {

/// Calls the admin interface of a server on loopback, and throws if there is no answer.
class AdminClient {
 public:
  struct Answer {
    int status = 0;
    std::string body;
  };

  explicit AdminClient(std::uint16_t port);
  ~AdminClient();

  Answer get(const std::string& path);
  Answer post(const std::string& path, const std::string& json);

 private:
  std::unique_ptr<http::Client> http_;
};

/// The value of a metric that has no labels, from Prometheus's text. It throws if there is none.
double metric(const std::string& text, const std::string& name);

}  // namespace phalanx::tools::load
