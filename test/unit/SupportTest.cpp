// SupportTest.cpp: the subscript dependence test, and the isolation of failures.
#include "support/Dependence.h"
#include "support/Isolate.h"

#include "llvm/Support/ErrorHandling.h"

#include <gtest/gtest.h>

#include <csignal>
#include <random>
#include <vector>

using namespace rcc;

namespace {

using Access = std::vector<Subscript>;

// Two loop invariants. Only their addresses matter.
const char N = 0, M = 0;

Affine affine(std::int64_t Stride, std::int64_t Offset) { return {Stride, Offset, {}}; }

bool conflicts(const Access &A, const Access &B) { return mayConflict(A, B); }

TEST(Dependence, AnElementOfItsOwnIsIndependent) {
  EXPECT_FALSE(conflicts({affine(1, 0)}, {affine(1, 0)}));
  EXPECT_FALSE(conflicts({affine(-3, 7)}, {affine(-3, 7)}));
  EXPECT_TRUE(conflicts({affine(1, 0)}, {affine(1, -1)}));
  EXPECT_TRUE(conflicts({affine(1, 0)}, {affine(2, 0)}));
}

TEST(Dependence, InterleavedElementsAreIndependent) {
  EXPECT_FALSE(conflicts({affine(2, 0)}, {affine(2, 1)}));
  EXPECT_FALSE(conflicts({affine(4, 0)}, {affine(6, 1)}));
  EXPECT_TRUE(conflicts({affine(2, 0)}, {affine(2, 2)}));
}

TEST(Dependence, AFixedElementConflictsWithItself) {
  EXPECT_TRUE(conflicts({affine(0, 3)}, {affine(0, 3)}));
  EXPECT_FALSE(conflicts({affine(0, 3)}, {affine(0, 4)}));
}

TEST(Dependence, InvariantsMustCancel) {
  Affine PlusN{1, 0, {{&N, 1}}}, PlusM{1, 0, {{&M, 1}}};
  EXPECT_FALSE(conflicts({PlusN}, {PlusN}));
  EXPECT_TRUE(conflicts({PlusN}, {PlusM}));
  EXPECT_TRUE(conflicts({PlusN}, {affine(1, 0)}));
}

TEST(Dependence, OneSeparatingDimensionIsEnough) {
  EXPECT_FALSE(conflicts({affine(1, 0), std::nullopt}, {affine(1, 0), std::nullopt}));
  EXPECT_TRUE(conflicts({affine(1, 0), std::nullopt}, {affine(1, 1), std::nullopt}));
  EXPECT_TRUE(conflicts({affine(1, 0), affine(0, 1)}, {affine(1, 0)}));
}

TEST(Dependence, OverflowProvesNothing) {
  EXPECT_FALSE(affine(0, INT64_MAX).plus(affine(0, 1), 1).has_value());
  EXPECT_FALSE(affine(0, 0).plus(affine(INT64_MAX, 0), 2).has_value());
  EXPECT_TRUE(affine(0, INT64_MAX - 1).plus(affine(0, 1), 1).has_value());
  EXPECT_TRUE(conflicts({affine(2, INT64_MAX)}, {affine(2, -2)}));
}

/// Tries every pair of different iterations, and every value of `N`, in a small range.
bool meetByBruteForce(const Access &A, const Access &B) {
  auto ValueOf = [](const Affine &Form, int Counter, int Invariant) {
    return Form.Stride * Counter + Form.Offset +
           (Form.Terms.empty() ? 0 : Form.Terms.at(&N) * Invariant);
  };
  for (int Invariant = -3; Invariant <= 3; ++Invariant)
    for (int I = -8; I <= 8; ++I)
      for (int J = -8; J <= 8; ++J) {
        bool Meet = I != J;
        for (std::size_t D = 0; D < A.size() && Meet; ++D)
          Meet = !A[D] || !B[D] || ValueOf(*A[D], I, Invariant) == ValueOf(*B[D], J, Invariant);
        if (Meet)
          return true;
      }
  return false;
}

TEST(Dependence, AgreesWithBruteForce) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed): a failure must recur.
  auto Upto = [&](int Bound) { return static_cast<int>(Random() % (2 * Bound + 1)) - Bound; };
  auto Draw = [&]() -> Subscript {
    Affine Form{Upto(3), Upto(4), {}};
    if (Random() % 4 == 0)
      Form.Terms[&N] = Random() % 2 == 0 ? 1 : -2;
    return Random() % 10 == 0 ? Subscript() : Form;
  };
  int Proved = 0;
  for (int Trial = 0; Trial < 20000; ++Trial) {
    Access A, B;
    for (int Dimension = 0; Dimension <= Trial % 2; ++Dimension) {
      A.push_back(Draw());
      B.push_back(Draw());
    }
    ASSERT_EQ(conflicts(A, B), conflicts(B, A)) << "trial " << Trial;
    if (!conflicts(A, B)) {
      ++Proved;
      ASSERT_FALSE(meetByBruteForce(A, B)) << "trial " << Trial;
    }
  }
  EXPECT_GT(Proved, 1000); // Always answering "may conflict" would be sound too.
}

/// The message of the failure, or nothing.
std::string isolate(llvm::function_ref<llvm::Error()> Work) {
  return llvm::toString(runIsolated(Work));
}

TEST(Isolate, PassesOnTheOutcome) {
  EXPECT_EQ(isolate([] { return llvm::Error::success(); }), "");
  EXPECT_EQ(isolate([] { return llvm::createStringError("refused"); }), "refused");
}

TEST(Isolate, ACrashBecomesAnError) {
  for (int Signal : {SIGSEGV, SIGABRT, SIGSEGV}) {
    auto Crash = [&] {
      std::raise(Signal);
      return llvm::Error::success();
    };
    EXPECT_EQ(isolate(Crash), "it crashed");
  }
  EXPECT_EQ(isolate([] { return llvm::Error::success(); }), "");
}

TEST(Isolate, AFatalErrorBecomesAnError) {
  EXPECT_EQ(isolate([]() -> llvm::Error { llvm::report_fatal_error("cannot select"); }),
            "cannot select");
  EXPECT_EQ(isolate([] { return llvm::createStringError("the next one"); }), "the next one");
}

TEST(Isolate, RestoresTheHostsSignalHandler) {
  void (*Handler)(int) = [](int) {};
  void (*Original)(int) = std::signal(SIGSEGV, Handler);
  EXPECT_EQ(isolate([] { return llvm::Error::success(); }), "");
  EXPECT_EQ(std::signal(SIGSEGV, Original), Handler);
}

} // namespace
