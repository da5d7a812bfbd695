// DialectTest.h: the fixture of the tests that run dialect C.
#pragma once

#include "backend/Compile.h"
#include "backend/Native.h"
#include "rt_headers/rcc_launch.h"
#include "runtime/Loader.h"
#include "runtime/Threads.h"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <numeric>
#include <stdexcept>
#include <thread>

namespace rcc {

/// GoogleTest reports the exception as the test's failure.
template <typename Value> Value require(llvm::Expected<Value> Result) {
  if (!Result)
    throw std::runtime_error(llvm::toString(Result.takeError()));
  return std::move(*Result);
}

template <typename Value> std::string failureOf(llvm::Expected<Value> Result) {
  return llvm::toString(Result.takeError());
}

/// What the compiler's process and R's do between them.
inline llvm::Expected<std::unique_ptr<LoadedModule>> loadInto(Loader &JIT, llvm::StringRef Bitcode,
                                                              std::optional<unsigned> Level = {}) {
  llvm::Expected<MachineCode> Code = compileBitcode(Bitcode, Level);
  return Code ? JIT.link(std::move(*Code)) : Code.takeError();
}

inline std::vector<double> countFromZero(rcc_index Length) {
  std::vector<double> Values(Length);
  std::iota(Values.begin(), Values.end(), 0.0);
  return Values;
}

inline const std::thread::id MainThread = std::this_thread::get_id();
inline std::atomic<bool> HelperHasRun = false;

/// Slows the launching thread until a pool thread joins in, even on one busy core.
inline void awaitHelper() {
  if (std::this_thread::get_id() != MainThread)
    HelperHasRun = true;
  else if (threadCount() > 1 && !HelperHasRun)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

/// Compiles dialect C, which must draw no diagnostic, and loads it into this process. The parameter
/// is the optimisation level.
class DialectTest : public testing::TestWithParam<unsigned> {
protected:
  void SetUp() override { setThreadCount(2); }

  static std::string compile(const std::string &Source) {
    Compilation Result = compileDialect("test.c", "#pragma rcc version(1)\n" + Source,
                                        {.OptimizationLevel = GetParam()});
    if (!Result.Output || !Result.Diagnostics.empty())
      throw std::runtime_error(Result.Diagnostics);
    return *Result.Output;
  }

  void load(const std::string &Source) {
    Module = require(loadInto(*JIT, compile(Source), GetParam()));
  }

  template <typename Entity> Entity *find(llvm::StringRef Symbol) {
    return reinterpret_cast<Entity *>(require(JIT->find(*Module, Symbol)));
  }

  std::unique_ptr<Loader> JIT = require(Loader::create({hostSymbol("await_helper", awaitHelper)}));
  std::unique_ptr<LoadedModule> Module;
};

/// Declares a suite whose tests run both unoptimised and optimised.
#define RCC_DIALECT_SUITE(Name)                                                                    \
  typedef DialectTest Name;                                                                        \
  INSTANTIATE_TEST_SUITE_P(Level, Name, testing::Values(0U, 3U), testing::PrintToStringParamName())

} // namespace rcc
