#include "serve_sources.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "phalanx/content/decode_text.hpp"
#include "serve_variables.hpp"

namespace phalanx::tools {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t most_settings_bytes = std::size_t{1} << 20U;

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
  if (const auto* number = node.as_integer()) return {std::to_string(number->get())};
  if (const auto* list = node.as_array()) {
    Words words;
    for (const toml::node& each : *list) std::ranges::move(words_in(each), std::back_inserter(words));
    return words;
  }
  std::ostringstream written;
  node.visit([&](const auto& value) { written << value; });
  return {written.str()};
}

Words split_and_trim(std::string text, char separator) {
  std::ranges::replace(text, separator, '\n');
  Words words = CLI::detail::split(text, '\n');
  for (std::string& word : words) CLI::detail::trim(word);
  std::erase(words, "");
  return words;
}

/// TOML forbids `key = 010`. This puts such a value in quotes, so that it means what it does in a flag.
bool quote_leading_zero(std::string& text, std::size_t line) {
  std::size_t start = 0;
  for (std::size_t n = 1; n < line; ++n) start = text.find('\n', start) + 1;
  const std::size_t equals = text.find_first_of("=\n", start);
  if (equals == std::string::npos || text[equals] != '=') return false;
  const std::size_t first = text.find_first_not_of(" \t", equals + 1);
  if (first == std::string::npos || text[first] != '0') return false;
  const std::size_t end = std::min(text.find_first_not_of("0123456789.", first), text.size());
  if (end == first + 1 || text[first + 1] == '.') return false;
  text.insert(end, "'").insert(first, "'");
  return true;
}

std::string place_in(const std::string& path, const toml::source_region& region) {
  return path + ":" + std::to_string(region.begin.line);
}

// CLI11's own reader takes only a part of TOML, serves no subcommand, and puts a file above the environment.
sim::Result<toml::table> read_settings_file(const std::string& path) {
  auto text = read_small_file(path, sim::quote(path));
  if (!text) return text.error();
  while (true) {
    try {
      return toml::table(toml::parse(*text));
    } catch (const toml::parse_error& error) {
      if (quote_leading_zero(*text, error.source().begin.line)) continue;
      // The parser's own words may quote the line, and so a secret.
      return sim::Error{place_in(path, error.source()) + ": this is not TOML, from column " +
                        std::to_string(error.source().begin.column)};
    }
  }
}

/// The environment or the file. It has flags of its own, on which each of its values is tried.
class SettingsSource {
 public:
  explicit SettingsSource(CLI::App& command) : command_(&command) { add_serve_flags(flags_, settings_); }

  [[nodiscard]] const CLI::App& flags() const { return flags_; }
  [[nodiscard]] const ServeSettings& settings() const { return settings_; }

  /// Passes the value on to the command, unless that has one already. `origin` begins an error.
  sim::Result<> set(const std::string& flag, const Words& value, const std::string& origin) {
    CLI::Option* own = flags_.get_option(flag);
    if (own->count() > 0) return sim::Error{origin + ": " + flag + " is set twice"};
    if (value.empty() && own->get_expected_max() > 1) return {};
    if (value.empty()) return sim::Error{origin + ": " + flag + " is set, but is empty"};
    try {
      own->add_result(value)->run_callback();
      CLI::Option* option = command_->get_option(flag);
      if (option->count() == 0) option->add_result(value)->run_callback();
    } catch (const CLI::Error& error) {
      return sim::Error{origin + ": " + error.what()};
    }
    return {};
  }

  /// The text of the secrets that it holds itself, by the name of the flag that they have not got.
  std::map<std::string, std::string> secrets;

 private:
  CLI::App* command_;
  ServeSettings settings_;
  CLI::App flags_;
};

bool names_secret(const std::string& name) { return std::ranges::count(secret_names, name) > 0; }

// CLI11's own reader passes over an empty or invalid value, and cannot tell of a variable that it does not
// know.
sim::Result<> apply_variables(SettingsSource& source) {
  Words names;
  for (const CLI::Option* option : source.flags().get_options()) {
    if (option->nonpositional() && option != source.flags().get_help_ptr())
      names.push_back(option->get_single_name());
  }
  const auto values = read_variables(names);
  if (!values) return values.error();
  for (const auto& [name, value] : *values) {
    if (names_secret(name)) {
      source.secrets[name] = value;
    } else if (value.empty()) {
      return sim::Error{variable_for(name) + ": --" + name + " is set, but is empty"};
    } else if (auto set = source.set("--" + name, {value}, variable_for(name)); !set) {
      return set;
    }
  }
  constexpr const char* of_agones = "AGONES_SDK_HTTP_PORT";
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has started yet.
  const char* port = std::getenv(of_agones);
  if (port == nullptr || *port == '\0' || values->contains("agones-port")) return {};
  return source.set("--agones-port", {port}, of_agones);
}

sim::Error unknown_setting(const CLI::App& command, const std::string& key) {
  Words names;
  for (const CLI::Option* option : command.get_options()) {
    names.push_back(option->get_single_name());
    std::ranges::replace(names.back(), '-', '_');
  }
  return {"unknown setting " + sim::quote(key) + sim::Diagnostics().suggest(key, names)};
}

sim::Result<> apply_settings_file(SettingsSource& source, const std::string& path) {
  if (path.empty()) return {};
  const auto table = read_settings_file(path);
  if (!table) return table.error();
  for (const auto& [written, value] : *table) {
    const std::string key(written.str());
    const std::string origin = place_in(path, written.source());
    const auto error = [&](const std::string& cause) { return sim::Error{(origin + ": ").append(cause)}; };
    std::string name = key;
    std::ranges::replace(name, '_', '-');
    const std::string flag = name == "scenarios" ? name : "--" + name;
    if (source.flags().get_option_no_throw(flag) == nullptr || name == "config" || name == "help")
      return error(unknown_setting(source.flags(), key).message);
    if (value.is_table()) return error(key + " cannot be a table");
    if (names_secret(name)) {
      source.secrets[name] = CLI::detail::join(words_in(value), "\n");
    } else if (auto set = source.set(flag, words_in(value), origin); !set) {
      return set;
    }
  }
  return {};
}

/// Gives what one source says by either name, if it says anything.
sim::Result<std::optional<bool>> fsync_in(const CLI::App& flags, const ServeSettings& settings) {
  const bool has_fsync = flags.count("--fsync") > 0;
  if (flags.count("--no-fsync") == 0) return has_fsync ? std::optional(settings.fsync) : std::nullopt;
  if (has_fsync && settings.fsync == settings.no_fsync)
    return sim::Error{"--fsync and --no-fsync contradict each other"};
  return std::optional(!settings.no_fsync);
}

/// A value that a template left empty must not turn tokens, TLS or the check of origins off.
sim::Result<> refuse_empty_paths(const CLI::App& command) {
  for (const char* flag :
       {"--config", "--secret-file", "--admin-token-file", "--tls-cert", "--tls-key", "--admin-tls-cert",
        "--admin-tls-key", "--webhook-url", "--webhook-secret-file", "--webhook-ca", "--archive-url",
        "--archive-credentials-file", "--archive-ca", "--ws-origins"}) {
    const CLI::Option* option = command.get_option(flag);
    if (option->count() > 0 && option->results().back().empty())
      return sim::Error{std::string(flag) + " is set, but is empty"};
  }
  return {};
}

struct SecretKind {
  std::string name;
  /// This separates secrets, as a line's end does too.
  char separator = '\n';
  /// This is set if a flag or the environment named the file.
  bool file_comes_first = false;
};

/// One that is set but empty is an error, since taking it for none would open the door.
sim::Result<Words> find_secrets(const SecretKind& kind, const std::string& path,
                                const SettingsSource& variables, const SettingsSource& file) {
  const bool is_variable = variables.secrets.contains(kind.name);
  sim::Result<std::string> text;
  std::string origin;
  if (kind.file_comes_first || (!path.empty() && !is_variable)) {
    origin = "the file of --" + kind.name + "-file";
    text = read_small_file(path, origin);
  } else if (is_variable) {
    origin = variable_for(kind.name);
    text = variables.secrets.at(kind.name);
  } else if (file.secrets.contains(kind.name)) {
    origin = "the setting " + kind.name;
    text = file.secrets.at(kind.name);
  } else {
    return Words();
  }
  if (!text) return text.error();
  Words words = split_and_trim(*text, kind.separator);
  if (words.empty()) return sim::Error{origin + " is empty"};
  return words;
}

}  // namespace

sim::Result<> read_other_sources(CLI::App& command, ServeSettings& settings) {
  for (const std::string_view secret : secret_names) {
    const std::string name(secret);
    if (command.count("--" + name) == 0) continue;
    return sim::Error{"other users can read a command line, so use " + variable_for(name) + " or --" + name +
                      "-file"};
  }
  const auto fsync_in_flags = fsync_in(command, settings);
  SettingsSource variables(command);
  if (auto applied = apply_variables(variables); !applied) return applied;
  const SecretKind join{"secret", ',', command.count("--secret-file") > 0};
  const SecretKind bearer{"admin-token", '\n', command.count("--admin-token-file") > 0};
  const SecretKind signing{"webhook-secret", ',', command.count("--webhook-secret-file") > 0};
  const SecretKind access{"archive-credentials", '\n', command.count("--archive-credentials-file") > 0};
  SettingsSource file(command);
  if (auto applied = apply_settings_file(file, settings.config); !applied) return applied;
  if (auto named = refuse_empty_paths(command); !named) return named;

  // The two names are one setting, so the source that comes first wins, whichever name it uses.
  settings.options.fsync = true;
  for (const auto& said : {fsync_in(file.flags(), file.settings()),
                           fsync_in(variables.flags(), variables.settings()), fsync_in_flags}) {
    if (!said) return said.error();
    settings.options.fsync = said->value_or(settings.options.fsync);
  }

  const auto secrets = find_secrets(join, settings.secret_file, variables, file);
  if (!secrets) return secrets.error();
  const auto tokens = find_secrets(bearer, settings.admin_token_file, variables, file);
  if (!tokens) return tokens.error();
  if (tokens->size() > 1) return sim::Error{"there can be only one admin token"};
  settings.options.secrets = *secrets;
  if (!tokens->empty()) settings.admin_options.bearer_token = tokens->front();

  const auto signers = find_secrets(signing, settings.webhook_secret_file, variables, file);
  if (!signers) return signers.error();
  settings.options.delivery.webhook.secrets = *signers;
  const auto keys = find_secrets(access, settings.archive_credentials_file, variables, file);
  if (!keys) return keys.error();
  settings.options.delivery.archive.credentials = CLI::detail::join(*keys, "\n");
  return {};
}

}  // namespace phalanx::tools
