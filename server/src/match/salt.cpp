#include "match/salt.hpp"

#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <array>
#include <stdexcept>

namespace phalanx::server {

std::string random_chance_key() {
  std::array<unsigned char, 32> key{};
  if (RAND_bytes(key.data(), key.size()) != 1) throw std::runtime_error("the system gives no random bytes");
  return {key.begin(), key.end()};
}

sim::Command salt_for(std::string_view key, sim::Tick tick) {
  const std::string text = std::to_string(tick.count);
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data(),
           nullptr) == nullptr)
    throw std::runtime_error("HMAC failed");
  std::uint32_t salt = 0;
  for (std::size_t i = 0; i < sizeof salt; ++i) salt = salt << 8U | digest.at(i);
  return {.kind = sim::CommandKind::salt, .subject = static_cast<std::int32_t>(salt)};
}

}  // namespace phalanx::server
