// Windows' headers come first, since OpenSSL's undo those of their macros that clash with its own names.
#ifdef _WIN32
#include <windows.h>
// This needs the one above.
#include <wincrypt.h>
#elif defined(__APPLE__)
#include <Security/Security.h>
#include <TargetConditionals.h>
#endif

#include <openssl/err.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <vector>

#include "system_trust.hpp"

namespace phalanx::client {
namespace {

#if defined(_WIN32) || (defined(__APPLE__) && TARGET_OS_OSX)

void add_authority(SSL_CTX* context, const unsigned char* der, long bytes) {
  X509* const authority = d2i_X509(nullptr, &der, bytes);
  if (authority != nullptr) X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority);
  X509_free(authority);
}

#endif

#ifdef _WIN32

/// The store also has roots that are only for signing code or mail, and roots that have been switched off.
bool may_vouch_for_servers(PCCERT_CONTEXT root) {
  constexpr int any_use = -1;
  int count = 0;
  DWORD bytes = 0;
  if (!CertGetValidUsages(1, &root, &count, nullptr, &bytes)) return false;
  if (count == any_use) return true;
  // The call puts the text of the uses behind the pointers to it.
  std::vector<LPSTR> uses(bytes / sizeof(LPSTR) + 1);
  if (!CertGetValidUsages(1, &root, &count, uses.data(), &bytes)) return false;
  return std::any_of(uses.begin(), uses.begin() + count,
                     [](std::string_view use) { return use == szOID_PKIX_KP_SERVER_AUTH; });
}

void add_system_authorities(SSL_CTX* context) {
  const HCERTSTORE store = CertOpenSystemStoreW(0, L"ROOT");
  if (store == nullptr) return;
  for (PCCERT_CONTEXT each = nullptr; (each = CertEnumCertificatesInStore(store, each)) != nullptr;) {
    if (may_vouch_for_servers(each))
      add_authority(context, each->pbCertEncoded, static_cast<long>(each->cbCertEncoded));
  }
  CertCloseStore(store, 0);
}

#elif defined(__APPLE__) && TARGET_OS_OSX

void add_system_authorities(SSL_CTX* context) {
  CFArrayRef anchors = nullptr;
  if (SecTrustCopyAnchorCertificates(&anchors) != errSecSuccess) return;
  for (CFIndex i = 0; i < CFArrayGetCount(anchors); ++i) {
    const CFDataRef der = SecCertificateCopyData(
        static_cast<SecCertificateRef>(const_cast<void*>(CFArrayGetValueAtIndex(anchors, i))));
    if (der == nullptr) continue;
    add_authority(context, CFDataGetBytePtr(der), CFDataGetLength(der));
    CFRelease(der);
  }
  CFRelease(anchors);
}

#else

void add_system_authorities(SSL_CTX* context) {
  SSL_CTX_set_default_verify_paths(context);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): OpenSSL has just read the same variables.
  const auto is_set = [](const char* variable) { return std::getenv(variable) != nullptr; };
  if (is_set(X509_get_default_cert_file_env()) || is_set(X509_get_default_cert_dir_env())) return;
  std::error_code ignored;
  if (std::filesystem::exists(X509_get_default_cert_file(), ignored)) return;
  // An OpenSSL that is linked in knows only the path of the distribution that built it.
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt",  // Debian, Ubuntu, Arch and SteamOS
                             "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora and Red Hat
                             "/etc/pki/tls/certs/ca-bundle.crt",                   // Their older releases
                             "/etc/ssl/ca-bundle.pem",                             // SUSE
                             "/etc/ssl/cert.pem"}) {
    if (SSL_CTX_load_verify_locations(context, bundle, nullptr) == 1) return;
  }
}

#endif

}  // namespace

void trust_system_authorities(SSL_CTX* context) {
  add_system_authorities(context);
  // A file that was missing must not be taken for the cause of a later failure.
  ERR_clear_error();
}

}  // namespace phalanx::client
