#include "phalanx/sim/diagnostics.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "phalanx/sim/limits.hpp"
#include "phalanx/sim/state.hpp"
#include "rules/ascii.hpp"

namespace phalanx::sim {
namespace {

/// What other games call a thing, in lower case and without underscores, and what it is called here.
struct Synonyms {
  std::string_view words;
  std::string_view meaning;
  std::string_view second_meaning;
  /// The row holds only where this is a candidate too, since a name may mean something else in another table.
  std::string_view beside;
};

/// The first row that has the word, and whose meaning is among the candidates, is the guess.
constexpr auto synonyms = std::to_array<Synonyms>({
    {"health hitpoints healthpoints life", "max_hp", "hp"},
    {"maxhealth maxlife maxhitpoints hpmax healthmax", "max_hp"},
    {"currenthp currenthealth", "hp"},
    {"mp energy", "max_mana", "mana"},
    {"maxmp maxenergy manapool manamax", "max_mana"},
    {"mp energy", "mana"},
    {"cost manacost mpcost", "mana", "", "cooldown"},
    {"actionpoints", "max_ap", "ap"},
    {"actionpoints", "ap"},
    {"apcost", "ap", "", "cooldown"},
    {"damage dmg atk att strength attackdamage attackpower", "attack"},
    {"speed spd movement movementspeed walkspeed velocity", "move_speed"},
    {"speed missilespeed bulletspeed", "projectile_speed"},
    {"attackrate firerate atkspeed aspd haste", "attack_speed"},
    {"defense defence def", "armor"},
    {"resistance magicresist magicresistance res mr mdef", "resist"},
    {"spellpower abilitypower magicpower magic intelligence", "power"},
    {"regen regeneration healthregen", "hp_regen"},
    {"mpregen", "mana_regen"},
    {"vampirism leech lifeleech", "lifesteal"},
    {"sight sightrange visionrange aggro aggrorange", "vision"},
    {"attackrange castrange reach distance", "range"},
    {"aoe splash radius", "area"},
    {"size range", "radius"},
    {"range radius distance", "within"},
    {"cd recharge reload", "cooldown"},
    {"windup channel castingtime", "cast_time"},
    {"skills spells ability", "abilities"},
    {"traits buffs effects", "passives"},
    {"gear equipment", "equipped"},
    {"inventory", "items"},
    {"time length lasts lifetime", "duration"},
    {"interval period tick rate frequency", "every"},
    {"dps hps damage heal amount", "per_second"},
    {"value", "amount"},
    {"value amount flat", "add"},
    {"mult mul multiplier factor scale", "multiply"},
    {"pct percentage", "percent"},
    {"stat attr", "attribute"},
    {"event when trigger", "on"},
    {"condition when filter", "if"},
    {"actions action then", "do"},
    {"target targets", "to"},
    {"position pos location", "at"},
    {"faction side player", "team"},
    {"number amount quantity limit", "count"},
    {"dmg hurt", "damage"},
    {"hit attack", "after_attack", "damage_dealt"},
    {"hurt damaged struck takedamage damagereceived", "damage_taken"},
    {"damage", "damage_dealt", "damage_taken"},
    {"dealdamage", "damage_dealt"},
    {"die died dead killed", "death"},
    {"heal", "healed"},
    {"applied start", "apply"},
    {"end timeout", "expire"},
    {"dodge dodged evade missed", "miss"},
    {"dot damageovertime damage", "periodic_damage"},
    {"hot healovertime heal regen regeneration", "periodic_heal"},
    {"buff debuff stat statmodifier mod", "modifier"},
    {"absorb barrier", "shield"},
    {"stun root silence cc crowdcontrol", "control"},
    {"taunt", "forced_target"},
    {"immune invulnerable invulnerability", "immunity"},
    {"dodge evasion", "evade"},
    {"proc event reaction", "trigger"},
    {"attack attacks action actions", "act"},
    {"movement walk", "move"},
    {"spell spells abilities casting", "cast"},
    {"enemy foe foes hostile opponents", "enemies"},
    {"ally friend friends friendly", "allies"},
    {"both everyone any", "all"},
    {"self me this owner bearer", "holder"},
    {"caster", "source"},
    {"target victim attacker enemy", "other"},
    {"pure", "true"},
    {"magical spell", "magic"},
    {"rand rnd", "random"},
    {"dist", "distance"},
});

/// Names that differ only in case or in how their words are joined have the same letters.
std::string letters_of(std::string_view name) {
  std::string letters;
  for (const char letter : name) {
    if (letter != '_' && letter != '-' && letter != ' ') letters += lower(letter);
  }
  return letters;
}

/// Swapping two neighbours counts as one edit, since it is one slip of the fingers.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before_last(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), last[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], before_last[j - 2] + 1);
    }
  }
  return row.back();
}

/// The nearest candidate within about one edit in four letters, in quotes.
std::string nearest_spelling(const std::string& letters, std::span<const std::string> candidates,
                             std::size_t most_edits) {
  std::string nearest;
  std::size_t least = most_edits + 1;
  for (const std::string& candidate : candidates) {
    const std::string other = letters_of(candidate);
    const std::size_t longer = std::max(letters.size(), other.size());
    if (longer - std::min(letters.size(), other.size()) >= least) continue;
    const std::size_t distance = edit_distance(letters, other);
    const bool is_likely =
        distance <= (longer + 1) / 4 || (distance == 2 && std::ranges::is_permutation(letters, other));
    if (distance >= least || !is_likely) continue;
    least = distance;
    nearest = quote(candidate);
  }
  return nearest;
}

/// The candidates for which the word is a synonym, in quotes.
std::string usual_meaning(const std::string& letters, std::span<const std::string> candidates) {
  const auto is_offered = [&](std::string_view name) {
    return std::ranges::find(candidates, name) != candidates.end();
  };
  for (const auto& [words, meaning, second_meaning, beside] : synonyms) {
    if ((" " + std::string(words) + " ").find(" " + letters + " ") == std::string::npos) continue;
    if (!is_offered(meaning) || (!beside.empty() && !is_offered(beside))) continue;
    return quote(meaning) +
           (!second_meaning.empty() && is_offered(second_meaning) ? " or " + quote(second_meaning) : "");
  }
  return {};
}

std::string likely_meaning(const std::string& letters, std::span<const std::string> candidates) {
  constexpr std::size_t most_edits = 3;
  std::string meaning = nearest_spelling(letters, candidates, 0);
  if (meaning.empty()) meaning = usual_meaning(letters, candidates);
  if (meaning.empty()) meaning = nearest_spelling(letters, candidates, most_edits);
  return meaning;
}

std::string list_choices(std::span<const std::string> candidates) {
  // The keys of a unit, which are the longest built-in list, fit in this.
  constexpr std::size_t most_bytes = 480;
  const std::set<std::string_view> names(candidates.begin(), candidates.end());
  std::string text;
  for (std::size_t left = names.size(); const std::string_view name : names) {
    if (text.size() > most_bytes) return text + " and " + std::to_string(left) + " more";
    const std::string quoted = quote(name);
    text.append(text.empty() ? "" : ", ").append(quoted, 1, quoted.size() - 2);
    --left;
  }
  return text;
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  const Origin& origin = diagnostic.origin;
  std::string text;
  if (origin.file) text += *origin.file + (origin.line > 0 ? ":" + std::to_string(origin.line) : "") + ": ";
  text += diagnostic.severity == Diagnostic::Severity::error ? "error: " : "warning: ";
  if (!origin.column.empty()) text += "column " + origin.column + ": ";
  return text + diagnostic.message;
}

void Diagnostics::error(const Origin& origin, std::string message) {
  if (errors_++ < most_kept) all_.push_back({Diagnostic::Severity::error, origin, std::move(message)});
}

void Diagnostics::warn(const Origin& origin, std::string message) {
  if (warnings_++ < most_kept) all_.push_back({Diagnostic::Severity::warning, origin, std::move(message)});
}

std::string Diagnostics::error_text() const {
  std::string text;
  for (const Diagnostic& diagnostic : all_) {
    if (diagnostic.severity != Diagnostic::Severity::error) continue;
    text += (text.empty() ? "" : "\n") + to_string(diagnostic);
  }
  return text;
}

void Diagnostics::note_use(std::string_view kind, std::string_view name) { used_.emplace(kind, name); }

bool Diagnostics::is_used(std::string_view kind, std::string_view name) const {
  return used_.contains({std::string(kind), std::string(name)});
}

void Diagnostics::note_home(std::string_view key, std::string_view place) { homes_.emplace(key, place); }

std::string_view Diagnostics::home_of(std::string_view key) const {
  const auto found = homes_.find(key);
  return found != homes_.end() ? std::string_view(found->second) : std::string_view();
}

std::string Diagnostics::guess(std::string_view name, std::span<const std::string> candidates) const {
  if (errors_ >= most_kept || name.size() > limits::max_name_bytes) return {};
  std::string meaning = likely_meaning(letters_of(name), candidates);
  // Many engines call an event "on_death".
  if (meaning.empty() && name.starts_with("on_"))
    meaning = likely_meaning(letters_of(name.substr(3)), candidates);
  return meaning.empty() ? "" : "; did you mean " + meaning + "?";
}

std::string Diagnostics::suggest(std::string_view name, std::span<const std::string> candidates) const {
  if (errors_ >= most_kept || candidates.empty()) return {};
  const std::string guessed = guess(name, candidates);
  return guessed.empty() ? "; the choices are " + list_choices(candidates) : guessed;
}

std::string quote(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) {
    const auto byte = static_cast<std::uint8_t>(letter);
    const bool continues_character = (byte & 0xC0U) == 0x80U;
    if (quoted.size() > limits::max_name_bytes && !continues_character) return quoted + "...'";
    quoted += is_control(letter) ? "\\x" + hash_text(byte).substr(14) : std::string(1, letter);
  }
  return quoted + "'";
}

}  // namespace phalanx::sim
