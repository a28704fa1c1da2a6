#include "load/admin_client.hpp"

#include <stdexcept>

#include "phalanx/http/http.hpp"

namespace phalanx::tools::load {
namespace {

AdminClient::Answer answer_in(const sim::Result<http::Response>& result, const std::string& path) {
  if (!result) throw std::runtime_error("the server did not answer " + path + ": " + result.error().message);
  return {result->status, result->body};
}

}  // namespace

AdminClient::AdminClient(std::uint16_t port)
    : http_(std::make_unique<http::Client>("127.0.0.1", port, std::chrono::seconds(30))) {}

AdminClient::~AdminClient() = default;

AdminClient::Answer AdminClient::get(const std::string& path) {
  return answer_in(http_->send("GET", path), path);
}

AdminClient::Answer AdminClient::post(const std::string& path, const std::string& json) {
  return answer_in(http_->send("POST", path, json), path);
}

double metric(const std::string& text, const std::string& name) {
  const std::string lead = "\n" + name + " ";
  const std::size_t start = text.find(lead);
  if (start == std::string::npos) throw std::runtime_error("the server has no metric " + name);
  return std::stod(text.substr(start + lead.size()));
}

}  // namespace phalanx::tools::load
