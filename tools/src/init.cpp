#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "commands.hpp"
#include "editor_setup.hpp"
#include "phalanx/content/packs.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::tools {
namespace {

namespace fs = std::filesystem;

struct InitOptions {
  std::string folder;
  std::string pack = "autobattler";
};

/// The names, in order, of a folder's entries with this extension.
std::vector<std::string> names_in(const fs::path& folder, const fs::path& extension) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == extension) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

Exit start_game(const InitOptions& options, const sim::Registry& registry) {
  const fs::path shipped = content::shipped_packs();
  if (!fs::is_directory(shipped)) {
    throw Failure(Exit::cannot_here,
                  fmt::format("the packs that ship are not in {}; install them with the program",
                              sim::quote(shipped.string())));
  }
  const std::vector<std::string> packs = names_in(shipped, "");
  if (std::ranges::count(packs, options.pack) == 0) {
    throw Failure(Exit::bad_input, fmt::format("there is no pack {}; there are {}", sim::quote(options.pack),
                                               fmt::join(packs, ", ")));
  }
  const fs::path folder = options.folder;
  if (folder.empty() || (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))))
    throw Failure(Exit::bad_input, sim::quote(options.folder) + " is neither a new folder nor an empty one");

  // File by file, since a copy would keep the permissions of an installation that may be read-only.
  const fs::path pack = shipped / options.pack;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(pack)) {
    if (entry.is_directory()) continue;
    const fs::path copy = folder / entry.path().lexically_relative(pack);
    fs::create_directories(copy.parent_path());
    fs::copy_file(entry.path(), copy);
    fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
  }
  const std::vector<std::string> scenarios = names_in(folder, ".toml");
  const auto is_for_a_start = [](const std::string& name) {
    return name == "demo.toml" || name == "duel.toml";
  };
  const auto first = std::ranges::find_if(scenarios, is_for_a_start);
  const std::string& scenario = first != scenarios.end() ? *first : scenarios.at(0);
  set_up_editors(folder, registry);
  std::cout << fmt::format(
      "Started a game in {} from the {} pack. In that folder:\n\n"
      "  phalanx check .\n  phalanx test .\n  phalanx run {}\n  phalanx serve {} --listen 127.0.0.1:7777\n\n"
      "A TOML editor completes and explains the keys from {}. After you add an attribute, renew it:\n\n"
      "  phalanx schema . --out {}\n",
      content::printable(options.folder), options.pack, scenario, scenario, schema_file_name,
      schema_file_name);
  return Exit::fine;
}

}  // namespace

void add_init(Program& program) {
  const auto options = std::make_shared<InitOptions>();
  CLI::App* command = program.app->add_subcommand("init", "Start a game from a pack that ships");
  command->add_option("DIR", options->folder, "A new or empty folder")->required();
  command->add_option("--pack", options->pack, "autobattler, lanes, mass-battle, survival or tactics")
      ->capture_default_str();
  command->callback([&program, options] { program.exit = start_game(*options, *program.registry); });
}

}  // namespace phalanx::tools
