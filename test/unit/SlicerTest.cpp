// SlicerTest.cpp: runs the functions of the lit tests in test/slicer/, whose remarks lit checks.
//
// Each function with the parameters of `Case` must give the serial result, bit for bit, at several
// sizes and with `y` overlapping `x`. It must launch, given enough work and no overlap, unless its
// name starts with `serial_`; and then it must not. Inputs are small whole numbers, so that sums
// are exact in any order.
#include "test/unit/SlicerTest.h"

#include <fstream>
#include <iterator>
#include <regex>

using namespace rcc;

namespace {

using Case = void(rcc_index N, double *Y, const double *X, int *Out, const int *Key);

/// A case may use `y` up to four times its length, and may go a little beyond any array's ends.
constexpr rcc_index Long = 70001, Margin = 64, Apart = Long + Margin;

struct Memory {
  std::vector<double> Reals = std::vector<double>(Margin + 5 * Apart);
  std::vector<int> Out = std::vector<int>(Margin + Apart), Key = Out;

  Memory() {
    for (std::size_t At = 0; At < Reals.size(); ++At)
      Reals[At] = static_cast<double>(At * At % 1009 % 19) - 9;
    for (std::size_t At = 0; At < Key.size(); ++At)
      Key[At] = static_cast<int>(At * 7919 % 1013 % 16);
  }

  /// `Y` is `Shift` elements after `X`.
  Memory after(Case *Run, rcc_index N, rcc_index Shift) const {
    Memory Copy = *this;
    double *X = &Copy.Reals[Margin];
    Run(N, X + Shift, X, &Copy.Out[Margin], Key.data());
    return Copy;
  }

  bool operator==(const Memory &Other) const {
    return Out == Other.Out &&
           std::memcmp(Reals.data(), Other.Reals.data(), Reals.size() * sizeof(double)) == 0;
  }
};

class Slicing : public SlicerTest {
protected:
  static std::string read(const std::string &Name) {
    std::ifstream File(RCC_FIXTURES "/../slicer/" + Name);
    return {std::istreambuf_iterator<char>(File), {}};
  }

  void compare(const std::string &Source, const std::string &Sliced, const std::string &Axes) {
    std::unique_ptr<LoadedModule> Modules[] = {load(Source, Serial), load(Sliced, Backwards, Axes),
                                               load(Sliced, Threaded, Axes)};
    const std::regex Definition(R"(\nvoid (\w+)\(PARAMETERS\))");
    std::sregex_iterator Found(Source.begin(), Source.end(), Definition);
    ASSERT_NE(Found, std::sregex_iterator());
    for (; Found != std::sregex_iterator(); ++Found) {
      std::string Name = (*Found)[1];
      for (auto [N, Shift] : {std::pair(Long, Apart),
                              {Long, 1},
                              {Long, 0},
                              {Long, -1},
                              {0, Apart},
                              {1, Apart},
                              {-3, Apart},
                              {70, Apart}}) {
        SCOPED_TRACE(testing::Message() << Name << ", n = " << N << ", y = x + " << Shift);
        Memory Wanted = Start.after(find<Case>(*Modules[Serial], Name), N, Shift);
        LaunchCount = 0;
        EXPECT_TRUE(Start.after(find<Case>(*Modules[Backwards], Name), N, Shift) == Wanted);
        if (N == Long && Shift == Apart) {
          EXPECT_EQ(LaunchCount == 0, Name.starts_with("serial_"));
          EXPECT_TRUE(Start.after(find<Case>(*Modules[Threaded], Name), N, Shift) == Wanted);
        }
      }
    }
  }

  /// Unoptimised, it is the text of --emit=c that is run, and nests go onto the axes in reverse.
  void compareFile(const std::string &Name) {
    std::string Source = read(Name);
    if (GetParam() > 0)
      return compare(Source, Source, "zyx");
    CompileOptions Options{.Output = OutputKind::C};
    Options.Slicing = {.Axes = "xyz", .KeepsLines = false};
    compare(Source, compile(Source, Options), "xyz");
  }

  const Memory Start;
};

INSTANTIATE_TEST_SUITE_P(Level, Slicing, testing::Values(0U, 3U),
                         testing::PrintToStringParamName());

TEST_P(Slicing, Loops) { compareFile("loops.c"); }
TEST_P(Slicing, Subscripts) { compareFile("subscripts.c"); }
TEST_P(Slicing, Captures) { compareFile("captures.c"); }
TEST_P(Slicing, Reductions) { compareFile("reductions.c"); }

TEST_P(Slicing, LinesKeepTheirNumbers) {
  std::unique_ptr<LoadedModule> Module = load(R"(#pragma rcc version(1)
    void lines(int n, int *out) {
      for (int i = 1; i < n; i++)
        out[i] = __LINE__;
      out[0] = __LINE__;
    })",
                                              Backwards);
  for (int Length : {3, 200000}) {
    std::vector<int> Out(Length), Wanted(Length, 4);
    Wanted[0] = 5;
    LaunchCount = 0;
    find<void(int, int *)>(*Module, "lines")(Length, Out.data());
    EXPECT_EQ(Out, Wanted);
    EXPECT_EQ(LaunchCount, Length > 3);
  }
}

TEST_P(Slicing, AFewHeavyIterationsReachAnotherThread) {
  std::unique_ptr<LoadedModule> Module = load(R"(#pragma rcc version(1)
    int meet_helper(int) RCC_CONST;
    int total(int n, int steps) {
      int sum = 0;
      for (int i = 0; i < n; i++)
        for (int step = 0, done = 0; step < steps; step++)
          sum += meet_helper(i + step + done);
      return sum;
    })",
                                              Threaded);
  HelperHasRun = false;
  EXPECT_EQ(find<int(int, int)>(*Module, "total")(16, 1000), 16 * 1000 * (15 + 999) / 2);
  EXPECT_TRUE(HelperHasRun);
}

} // namespace
