#include "serve_settings.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "phalanx/client/address.hpp"
#include "phalanx/content/decode_text.hpp"
#include "phalanx/content/packs.hpp"
#include "recording_file.hpp"

namespace phalanx::tools {
namespace {

using Words = std::vector<std::string>;
/// By the name of the flag that they have not got.
using FileSecrets = std::map<std::string, Words>;

constexpr std::size_t most_settings_bytes = std::size_t{1} << 20U;
constexpr std::chrono::seconds backend_start_within{600};
constexpr std::chrono::seconds backend_abandon_after{120};

/// `what` stands for the path in an error, since a secret is easily given in place of its file.
sim::Result<std::string> read_small_file(const std::string& path, const std::string& what) {
  std::string text(most_settings_bytes, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file) return sim::Error{"cannot open " + what + ": " + std::generic_category().message(errno)};
  file.read(text.data(), std::ssize(text));
  if (!file.eof()) return sim::Error{"cannot read " + what + ": it is no file, or is over 1 MiB"};
  text.resize(file.gcount());
  sim::Diagnostics diagnostics;
  if (auto decoded = content::decode_text(text, {}, diagnostics)) return *std::move(decoded);
  return sim::Error{"cannot read " + what + ": save it as UTF-8"};
}

Words words_in(const toml::node& node) {
  if (const auto* text = node.as_string()) return {text->get()};
  if (const auto* list = node.as_array()) {
    Words words;
    for (const toml::node& each : *list) std::ranges::move(words_in(each), std::back_inserter(words));
    return words;
  }
  std::ostringstream written;
  node.visit([&](const auto& value) { written << value; });
  return {written.str()};
}

sim::Error unknown_setting(const CLI::App& command, const std::string& key) {
  Words names;
  for (const CLI::Option* option : command.get_options()) {
    names.push_back(option->get_single_name());
    std::ranges::replace(names.back(), '-', '_');
  }
  return {"unknown setting " + sim::quote(key) + sim::Diagnostics().suggest(key, names)};
}

sim::Result<> apply_setting(CLI::App& command, const std::string& key, const toml::node& value,
                            FileSecrets& secrets) {
  std::string name = key;
  std::ranges::replace(name, '_', '-');
  CLI::Option* option = command.get_option_no_throw(name == "scenarios" ? name : "--" + name);
  if (option == nullptr || name == "config" || name == "help") return unknown_setting(command, key);
  if (value.is_table()) return sim::Error{key + " cannot be a table"};
  if (name == "secret" || name == "admin-token") {
    secrets[name] = words_in(value);
    return {};
  }
  if (option->count() > 0) return {};
  try {
    option->add_result(words_in(value))->run_callback();
  } catch (const CLI::Error& error) {
    return sim::Error{error.what()};
  }
  return {};
}

// CLI11's own reader takes only a part of TOML, serves no subcommand, and puts a file above the environment.
sim::Result<FileSecrets> apply_settings_file(CLI::App& command, const std::string& path) {
  FileSecrets secrets;
  if (path.empty()) return secrets;
  const auto text = read_small_file(path, sim::quote(path));
  if (!text) return text.error();
  const auto at = [&](const toml::source_region& place) {
    return path + ":" + std::to_string(place.begin.line) + ": ";
  };
  try {
    for (const auto& [key, value] : toml::parse(*text)) {
      const auto applied = apply_setting(command, std::string(key.str()), value, secrets);
      if (!applied) return sim::Error{at(key.source()) + applied.error().message};
    }
  } catch (const toml::parse_error& error) {
    // The parser's own words may quote the line, and so a secret.
    return sim::Error{at(error.source()) + "this is not TOML, from column " +
                      std::to_string(error.source().begin.column)};
  }
  return secrets;
}

struct SecretSource {
  std::string name;
  const char* variable = nullptr;
  /// This separates secrets, as a line's end does too.
  char separator = '\n';
  /// This is set if a flag or the environment named the file.
  bool file_comes_first = false;
};

Words split_and_trim(std::string text, char separator) {
  std::ranges::replace(text, separator, '\n');
  Words words = CLI::detail::split(text, '\n');
  for (std::string& word : words) CLI::detail::trim(word);
  std::erase(words, "");
  return words;
}

/// A variable that a template left empty must not turn tokens or TLS off.
sim::Result<> refuse_empty_paths(const CLI::App& command) {
  for (const char* flag : {"--secret-file", "--admin-token-file", "--tls-cert", "--tls-key"}) {
    const CLI::Option* option = command.get_option(flag);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has been started.
    const bool is_set = option->count() > 0 || std::getenv(option->get_envname().c_str()) != nullptr;
    if (is_set && (option->count() == 0 || option->results().back().empty()))
      return sim::Error{std::string(flag) + " is set, but is empty"};
  }
  return {};
}

/// One that is set but empty is an error, since taking it for none would open the door.
sim::Result<Words> find_secrets(const SecretSource& source, const std::string& file,
                                const FileSecrets& in_settings) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has been started.
  const char* variable = std::getenv(source.variable);
  Words words;
  std::string origin;
  if (source.file_comes_first || (!file.empty() && variable == nullptr)) {
    origin = "the file of --" + source.name + "-file";
    const auto text = read_small_file(file, origin);
    if (!text) return text.error();
    words = split_and_trim(*text, source.separator);
  } else if (variable != nullptr) {
    origin = source.variable;
    words = split_and_trim(variable, source.separator);
  } else if (const auto found = in_settings.find(source.name); found != in_settings.end()) {
    origin = "the setting " + source.name;
    words = split_and_trim(CLI::detail::join(found->second, "\n"), source.separator);
  } else {
    return words;
  }
  if (words.empty()) return sim::Error{origin + " is empty"};
  return words;
}

sim::Result<> settle_file_and_secrets(CLI::App& command, ServeSettings& settings) {
  const SecretSource join{"secret", "PHALANX_SECRET", ',', command.count("--secret-file") > 0};
  const SecretSource bearer{"admin-token", "PHALANX_ADMIN_TOKEN", '\n',
                            command.count("--admin-token-file") > 0};
  for (const SecretSource& source : {join, bearer}) {
    if (command.count("--" + source.name) == 0) continue;
    return sim::Error{"other users can read a command line, so use " + std::string(source.variable) +
                      " or --" + source.name + "-file"};
  }
  const auto in_settings = apply_settings_file(command, settings.config);
  if (!in_settings) return in_settings.error();
  if (auto named = refuse_empty_paths(command); !named) return named;
  const auto secrets = find_secrets(join, settings.secret_file, *in_settings);
  if (!secrets) return secrets.error();
  const auto tokens = find_secrets(bearer, settings.admin_token_file, *in_settings);
  if (!tokens) return tokens.error();
  if (tokens->size() > 1) return sim::Error{"there can be only one admin token"};
  settings.options.secrets = *secrets;
  if (!tokens->empty()) settings.admin_options.bearer_token = tokens->front();
  return {};
}

sim::Result<> settle_admin(const CLI::App& command, ServeSettings& settings) {
  const sim::Result<client::Address> address = client::parse_address(settings.admin);
  if (!address) return sim::Error{"--admin: " + address.error().message};
  server::AdminOptions& admin = settings.options.admin.emplace(settings.admin_options);
  admin.host = address->host;
  admin.port = address->port;
  std::ranges::remove_copy_if(settings.scenarios, std::back_inserter(admin.scenario_files), names_recording);
  admin.uploads = settings.options.replays / "packs";
  for (const std::filesystem::path& folder : admin.pack_folders) {
    std::error_code ignored;
    if (!is_directory(folder, ignored))
      return sim::Error{"--packs: " + sim::quote(folder.string()) + " is no folder"};
  }
  if (admin.pack_folders.empty()) admin.pack_folders = {content::shipped_packs()};

  // Nobody watches a backend's matches, so by default none of them stays for ever.
  server::MatchPolicy& policy = settings.options.backend_policy.emplace(settings.options.policy);
  if (command.count("--start-within") == 0) policy.start_within = backend_start_within;
  if (command.count("--abandon-after") == 0) policy.abandon_after = backend_abandon_after;
  return {};
}

}  // namespace

sim::Result<> settle(CLI::App& command, ServeSettings& settings) {
  if (auto read = settle_file_and_secrets(command, settings); !read) return read;
  server::ServerOptions& options = settings.options;
  if (settings.listen.empty()) return sim::Error{"--listen is required, such as --listen 127.0.0.1:7777"};
  const sim::Result<client::Address> address = client::parse_address(settings.listen);
  if (!address) return sim::Error{"--listen: " + address.error().message};
  options.host = address->host;
  options.port = address->port;
  if (settings.tls_certificate.empty() != settings.tls_key.empty()) {
    return sim::Error{"--tls-cert and --tls-key go together"};
  }
  if (!settings.tls_key.empty()) options.tls = {settings.tls_certificate, settings.tls_key};
  if (!settings.admin.empty()) {
    if (auto admin = settle_admin(command, settings); !admin) return admin;
  }
  if (settings.agones_port) options.agones.emplace(settings.agones).port = *settings.agones_port;
  return server::check(options);
}

}  // namespace phalanx::tools
