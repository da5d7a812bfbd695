#include "runtime/Sampler.h"

#include <gtest/gtest.h>

namespace rcc::sampler {
namespace {

TEST(Sampler, CutsRunsAtTheEndsOfAnInterval) {
  Log Samples(16);
  Samples.add(Idle, 1);
  Samples.add(5, 2);
  Samples.add(5, 3);
  Samples.add(6, 7);
  EXPECT_EQ(Samples.timeBetween(2.5, 4), (std::map<Tag, double>{{5, 0.5}, {6, 1}}));
}

TEST(Sampler, KeepsSharesWhenItThinsOut) {
  Log Samples(2048);
  double Time = 1e6; // It has been idle for long.
  Samples.add(Idle, Time);
  unsigned Seed = 1;
  for (int Step = 0; Step < 200000; ++Step) {
    Seed = Seed * 1664525U + 1013904223U;
    const Tag Usual = Step < 100000 ? 5 : 6;
    Samples.add((Seed >> 30U) == 0 ? 7 : Usual, Time += 1);
  }
  std::map<Tag, double> Times = Samples.timeBetween(1e6, Time);
  EXPECT_NEAR(Times[5] / 200000, 0.375, 0.08);
  EXPECT_NEAR(Times[6] / 200000, 0.375, 0.08);
  EXPECT_NEAR(Times[7] / 200000, 0.25, 0.08);
}

} // namespace
} // namespace rcc::sampler
