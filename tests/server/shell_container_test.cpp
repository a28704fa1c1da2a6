#include "content/scratch.hpp"
#include "phalanx/machine/cores.hpp"
#include "shell_harness.hpp"

namespace phalanx::testing {
namespace {

using Cores = InScratchFolder;
using Monitoring = InAFolder;

TEST_F(Cores, FollowTheTightestLimitOfEitherVersionOfCgroupsRoundedUp) {
  const std::size_t all = machine::usable_cores(".");
  write("proc/self/cgroup", "1:name=systemd:/other\n0::/pods/ours\n");
  write("sys/fs/cgroup/pods/ours/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(machine::usable_cores("."), all);
  write("sys/fs/cgroup/pods/ours/cpu.max", "100001 100000\n");
  EXPECT_EQ(machine::usable_cores("."), std::min<std::size_t>(all, 2));
  write("sys/fs/cgroup/pods/cpu.max", "50000 100000\n");
  EXPECT_EQ(machine::usable_cores("."), 1);

  write("proc/self/cgroup", "0::/\n");
  EXPECT_EQ(machine::usable_cores("."), all);
  write("sys/fs/cgroup/cpu.max", "100000 100000\n");
  EXPECT_EQ(machine::usable_cores("."), 1);

  write("proc/self/cgroup", "4:cpu,cpuacct:/docker/1\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "20000\n");
  EXPECT_EQ(machine::usable_cores("."), 1);
}

TEST_F(Monitoring, EveryMetricInTheDashboardAndTheAlertsExistsFromTheStart) {
  const std::string served = LiveServer(options()).metrics();
  for (const char* file : {"alerts.yaml", "grafana/dashboard.json"}) {
    const std::string text =
        contents_of(std::filesystem::path(PHALANX_SOURCE_DIR "/deploy/monitoring") / file);
    std::size_t names = 0;
    for (const char* prefix : {"phalanx_", "process_"}) {
      for (std::size_t at = 0; (at = text.find(prefix, at + 1)) != std::string::npos; ++names) {
        const std::string name =
            text.substr(at, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", at) - at);
        EXPECT_THAT(served, ::testing::ContainsRegex("\n" + name + "[ {]")) << file;
      }
    }
    EXPECT_GT(names, 5) << file;
  }
}

}  // namespace
}  // namespace phalanx::testing
