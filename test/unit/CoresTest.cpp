// CoresTest.cpp: CPU quotas, read from a folder that is laid out as Linux's is.
#include "platform/Cores.h"

#include <gtest/gtest.h>

#include <fstream>
#include <unistd.h>

using namespace rcc;
namespace fs = std::filesystem;

namespace {

class ControlGroups : public testing::Test {
protected:
  void TearDown() override { fs::remove_all(Root); }

  void write(const fs::path &File, const char *Text) const {
    fs::create_directories((Root / File).parent_path());
    std::ofstream(Root / File) << Text;
  }

  fs::path Root = fs::path(testing::TempDir()) / ("rcc-groups-" + std::to_string(getpid()));
};

TEST_F(ControlGroups, NoneIsNoLimit) {
  EXPECT_EQ(controlGroupCores(Root), std::nullopt);
  write("proc/self/cgroup", "0::/job\nnonsense\n");
  write("sys/fs/cgroup/job/cpu.max", "max 100000\n");
  EXPECT_EQ(controlGroupCores(Root), std::nullopt);
}

TEST_F(ControlGroups, TheTightestParentCountsAndIsRoundedUp) {
  write("proc/self/cgroup", "0::/user/job/step\n");
  write("sys/fs/cgroup/user/job/step/cpu.max", "800000 100000\n");
  write("sys/fs/cgroup/user/cpu.max", "250000 100000\n");
  EXPECT_EQ(controlGroupCores(Root), 3);
}

TEST_F(ControlGroups, Version1InAContainer) {
  write("proc/self/cgroup", "5:cpuset:/docker/1\n4:cpu,cpuacct:/docker/1\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(controlGroupCores(Root), std::nullopt);
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(controlGroupCores(Root), 1);
}

} // namespace
