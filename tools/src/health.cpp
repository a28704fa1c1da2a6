#include <iostream>
#include <memory>

#include "commands.hpp"
#include "phalanx/client/address.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/http/http.hpp"

namespace phalanx::tools {
namespace {

// Docker takes 1 for unhealthy and reserves 2, so a server that does not answer is a failed check here.
Exit probe_server(const std::string& admin, const std::string& path) {
  const sim::Result<client::Address> address = client::parse_address(admin);
  if (!address) throw Failure(Exit::bad_input, "--admin: " + address.error().message);
  // The variable that a container's server listens by names every address.
  const std::string& host = address->host;
  http::Client client(host == "0.0.0.0" || host == "::" ? "localhost" : host, address->port,
                      std::chrono::seconds(2));
  const sim::Result<http::Response> answer = client.send("GET", path);
  if (!answer) throw Failure(Exit::check_failed, admin + " does not answer: " + answer.error().message);
  std::cout << content::printable(CLI::detail::trim_copy(answer->body)) << '\n';
  return answer->status == 200 ? Exit::fine : Exit::check_failed;
}

}  // namespace

void add_health(Program& program) {
  const auto admin = std::make_shared<std::string>();
  CLI::App* command = program.app->add_subcommand(
      "health", "Ask a server whether it is alive, as a container's health check");
  command->add_option("--admin", *admin, "Its admin interface")
      ->type_name("HOST:PORT")
      ->envname("PHALANX_ADMIN")
      ->required();
  const CLI::Option* ready =
      command->add_flag("--ready")->description("Ask whether it takes new matches instead");
  command->callback(
      [&program, admin, ready] { program.exit = probe_server(*admin, *ready ? "/readyz" : "/healthz"); });
}

}  // namespace phalanx::tools
