#include "play/links.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>
#include <fstream>
#include <memory>
#include <span>

#include "failure.hpp"
#include "report_table.hpp"
#include "view/static_pages.hpp"

namespace phalanx::tools::play {

namespace {

constexpr std::size_t secret_bytes = 32;
constexpr std::size_t key_bytes = 10;

std::string hex(std::span<const unsigned char> bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

}  // namespace

std::string keep_secret(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
  std::string secret;
  std::ifstream(folder / "secret") >> secret;
  if (secret.size() == 2 * secret_bytes) return secret;

  std::array<unsigned char, secret_bytes> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    throw Failure(Exit::cannot_here, "this system gives no random bytes");
  secret = hex(bytes);
  write_report(folder / "secret", secret);
  return secret;
}

std::string key_of(const std::string& secret, const std::string& match, sim::SeatId seat) {
  const std::string text = fmt::format("{} {} {}", secret, match, number(seat));
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return hex(std::span(digest).first(key_bytes));
}

std::string host_for_others(const std::string& listening) {
  if (!view::is_wildcard(listening)) return listening;
  ifaddrs* first = nullptr;
  if (::getifaddrs(&first) != 0) return "localhost";
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list(first, ::freeifaddrs);
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    if (each->ifa_addr == nullptr || each->ifa_addr->sa_family != AF_INET) continue;
    if ((each->ifa_flags & IFF_LOOPBACK) != 0 || (each->ifa_flags & IFF_RUNNING) == 0) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    return ::inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(each->ifa_addr)->sin_addr, text.data(),
                       text.size());
  }
  return "localhost";
}

}  // namespace phalanx::tools::play
