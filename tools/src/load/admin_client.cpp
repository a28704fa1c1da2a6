#include "load/admin_client.hpp"

#include <nlohmann/json.hpp>

namespace phalanx::tools::load {

double metric(const std::string& text, const std::string& name) {
  const std::string lead = "\n" + name + " ";
  const std::size_t start = text.find(lead);
  if (start == std::string::npos) throw std::runtime_error("the server has no metric " + name);
  return std::stod(text.substr(start + lead.size()));
}

JoinTokens join_tokens_in(const std::string& answer) {
  const nlohmann::json created = nlohmann::json::parse(answer);
  JoinTokens join{.match = created.at("id"), .spectator_token = created.at("spectator_token")};
  for (const nlohmann::json& seat : created.at("seats")) {
    if (const nlohmann::json& token = seat.at("token"); !token.is_null()) join.tokens.push_back(token);
  }
  join.tokens.resize(clients_a_match, join.spectator_token);
  return join;
}

}  // namespace phalanx::tools::load
