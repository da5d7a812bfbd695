// The launcher on every device of this machine, with a stored program. It needs neither R nor LLVM.
#include "device/Failure.h"
#include "device/Sharing.h"

#include <gtest/gtest.h>

#include <fstream>
#include <numeric>

namespace rcc::device {
namespace {

constexpr rcc_index Count = 100003;

Program storedProgram(unsigned Version) {
  std::ifstream File(RCC_FIXTURES "/device-" + std::to_string(Version) + ".cl");
  return Program::parse({std::istreambuf_iterator<char>(File), {}});
}

template <typename Action> std::optional<Failure::Kind> failureOf(const Action &Work) try {
  Work();
  return std::nullopt;
} catch (const Failure &Problem) {
  return Problem.Cause;
}

class LauncherTest : public testing::TestWithParam<std::tuple<Device *, unsigned>> {
protected:
  LauncherTest() {
    std::iota(In.begin(), In.end(), 0.0);
    Own.Memory.lend(In.data(), Count * sizeof(double));
    Own.Memory.lend(Out.data(), Count * sizeof(double), Array::Undefined);
  }

  Request requestFor(const char *Name, std::vector<rcc_cell> Arguments,
                     void *Result = nullptr) const {
    return {*Stored.find(Name), rcc_grid1(Count), std::move(Arguments), Result};
  }

  Request amplify(std::vector<double> &To, std::vector<double> &From, double Gain) const {
    return requestFor(
        "amplify", {{.pointer = To.data()}, {.pointer = From.data()}, {.real = 1}, {.real = Gain}});
  }

  Device &Home = *std::get<Device *>(GetParam());
  Program Stored = storedProgram(std::get<unsigned>(GetParam()));
  std::shared_ptr<Executable> Code = Home.build(Stored.Source);
  Launcher Own{Home};
  std::vector<double> In = std::vector<double>(Count), Out = In;
};

TEST_P(LauncherTest, ArraysStayBetweenLaunches) {
  for (int Step = 0; Step < 50; ++Step) {
    Own.launch(*Code, amplify(Out, In, 1));
    Own.launch(*Code, amplify(In, Out, 1));
  }
  Own.Memory.hostUses(In.data(), /*Writes=*/false);
  EXPECT_EQ(In.back(), Count - 1 + 100);
  EXPECT_EQ(Own.Memory.Moved.In.Copies, 1U);
  EXPECT_EQ(Own.Memory.Moved.Out.Copies, 1U);
}

TEST_P(LauncherTest, SingleElementsMoveByThemselves) {
  Own.launch(*Code, amplify(Out, In, 2));
  Own.Memory.hostTouches(&Out[5], sizeof(double), /*Writes=*/true);
  Out[5] = -7;
  Own.launch(*Code, amplify(In, Out, 1));
  Own.Memory.hostTouches(&In[5], 2 * sizeof(double), /*Writes=*/false);
  EXPECT_EQ(std::pair(In[5], In[6]), std::pair(-6.0, 14.0));
  EXPECT_EQ(Own.Memory.Moved.Out.Bytes, 2 * sizeof(double));
}

TEST_P(LauncherTest, AReductionKeepsItsOrderAndAGuardAbandons) {
  std::fill(In.begin() + 70001, In.end(), 0);
  In[3] = -1;
  double Last = 0;
  Own.launch(*Code, requestFor("last_nonzero", {{.pointer = In.data()}}, &Last));
  EXPECT_EQ(Last, 70000);
  Request Check = requestFor("check", {{.pointer = In.data()}});
  EXPECT_TRUE(Own.launch(*Code, Check).IsAbandoned);
  Check.Grid.begin[0] = 4;
  EXPECT_FALSE(Own.launch(*Code, Check).IsAbandoned);
}

TEST_P(LauncherTest, ALaunchThatIsHandedBackChangesNothing) {
  Own.launch(*Code, amplify(Out, In, 2));
  EXPECT_NE(Own.launch(*Code, requestFor("weigh", {{.pointer = Out.data()}, {.real = 0}})).WhyHost,
            "");
  Own.Memory.hostUses(Out.data(), /*Writes=*/false);
  EXPECT_EQ(Out[10], 21);
}

TEST_P(LauncherTest, PartsOfASharedLaunchAreMerged) {
  auto OnHost = [](const Request &Part) {
    std::fill(static_cast<double *>(Part.Arguments[0].pointer) + Part.Grid.begin[0],
              static_cast<double *>(Part.Arguments[0].pointer) + Part.Grid.end[0], -1);
    return Outcome();
  };
  launchShared({&Code, 1}, OnHost, Own, amplify(Out, In, 3));
  EXPECT_EQ(Out[Count / 2 - 1], 3 * In[Count / 2 - 1] + 1);
  EXPECT_EQ(Out[Count / 2], -1);
}

TEST_P(LauncherTest, BuildsAreKept) {
  EXPECT_EQ(Home.build(Stored.Source), Code);
  std::optional<std::string> Kept = "damaged";
  int Stores = 0;
  const BinaryStore Store{[&](const std::string &) { return Kept; },
                          [&](const std::string &, const std::string &Binary) {
                            Kept = Binary;
                            ++Stores;
                          }};
  const std::string Unseen = " // " + std::to_string(Stored.Version);
  Home.build("__kernel void first(void) {}" + Unseen, Store);
  // The store answers any key alike, so this is the first program again.
  EXPECT_TRUE(Home.build("no program at all" + Unseen, Store)->entry("first").Handle);
  EXPECT_EQ(Stores, 1);
}

TEST_P(LauncherTest, FailuresNameTheirCause) {
  EXPECT_EQ(failureOf([&] { Buffer(Home, Home.Memory + 1); }), Failure::NoMemory);
  EXPECT_EQ(failureOf([] { Device::named("opencl:99"); }), Failure::UnknownDevice);
  EXPECT_EQ(failureOf([&] { Home.build("not OpenCL"); }), Failure::Refused);
  for (const char *Text :
       {"// rcc device program 3\n", "// rcc device program 1\n// kernel k | x=9",
        "// rcc device program 1\n// kernel k flies |", ""})
    EXPECT_EQ(failureOf([&] { Program::parse(Text); }), Failure::Refused) << Text;
}

// GoogleTest fails a suite that has no instance, so a machine without a device does not pass.
INSTANTIATE_TEST_SUITE_P(, LauncherTest,
                         testing::Combine(testing::ValuesIn(Device::all().begin(),
                                                            Device::all().end()),
                                          testing::Range(1U, ProgramVersion + 1)));

} // namespace
} // namespace rcc::device
