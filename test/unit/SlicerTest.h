// SlicerTest.h: runs the same C with and without slicing.
//
// Threads would only show a missed dependence by luck. So the sliced module can be given its own
// runtime, which runs the elements backwards and gives each its own partial result.
#pragma once

#include "test/unit/DialectTest.h"

#include <cstring>

namespace rcc {

/// How many launches have been run backwards.
inline unsigned LaunchCount = 0;

inline rcc_index elementsOf(const rcc_grid &Grid) {
  return Grid.size[0] * Grid.size[1] * Grid.size[2];
}

inline int foreachBackwards(rcc_expanded *Kernel, const rcc_cell *Arguments, const rcc_grid *Grid) {
  ++LaunchCount;
  for (rcc_index Element = elementsOf(*Grid); Element-- > 0;)
    Kernel(Arguments, Element, Element + 1, nullptr);
  return 0;
}

/// Also stands in for rcc_run_large_reduce(), since sliced reductions have no outconverter.
inline int reduceBackwards(const rcc_reducer *Reducer, const rcc_cell *Arguments,
                           const rcc_grid *Grid, void *Result) {
  struct alignas(64) Line {
    char Bytes[64];
  };
  ++LaunchCount;
  std::vector<Line> Partial(Reducer->accumulator_size / sizeof(Line) + 1);
  Reducer->initialize(Result);
  for (rcc_index Element = elementsOf(*Grid); Element-- > 0;) {
    Reducer->initialize(Partial.data());
    Reducer->accumulate(Arguments, Element, Element + 1, Partial.data());
    Reducer->combine(Partial.data(), Result);
    std::memcpy(Result, Partial.data(), Reducer->accumulator_size);
  }
  return 0;
}

class SlicerTest : public testing::TestWithParam<unsigned> {
protected:
  enum Version : std::uint8_t { Serial, Backwards, Threaded };

  void SetUp() override { setThreadCount(2); }

  /// A warning, such as that the sliced text did not compile, is a failure.
  static std::string compile(const std::string &Source, const CompileOptions &Options) {
    Compilation Result = compileDialect("test.c", Source, Options);
    if (!Result.Output || !Result.Diagnostics.empty())
      throw std::runtime_error(Result.Diagnostics);
    return *Result.Output;
  }

  std::unique_ptr<LoadedModule> load(const std::string &Source, Version Wanted,
                                     const std::string &Axes = "zyx") {
    static const std::string Runtime = R"(
      #define RUN(name, to, ...) int to(void *, void *, void *, void *); \
        int name(void *a, void *b, void *c, ##__VA_ARGS__)
      RUN(rcc_run_foreach_grid, foreach_backwards) { return foreach_backwards(a, b, c, 0); }
      RUN(rcc_run_reduce_grid, reduce_backwards, void *d) { return reduce_backwards(a, b, c, d); }
      RUN(rcc_run_large_reduce, reduce_backwards, void *d, void *e) {
        return reduce_backwards(a, b, c, d);
      })";
    CompileOptions Options{.OptimizationLevel = GetParam(),
                           .Flags = {"-Wno-rcc-prefix", "-Wno-rcc-export"}};
    Options.Slicing = {.IsEnabled = Wanted != Serial, .Axes = Axes};
    return require(loadInto(*JIT, compile(Wanted == Backwards ? Source + Runtime : Source, Options),
                            GetParam()));
  }

  template <typename Entity> Entity *find(const LoadedModule &Module, llvm::StringRef Symbol) {
    return reinterpret_cast<Entity *>(require(JIT->find(Module, Symbol)));
  }

  std::unique_ptr<Loader> JIT = require(Loader::create(
      {hostSymbol("foreach_backwards", foreachBackwards),
       hostSymbol("reduce_backwards", reduceBackwards), hostSymbol("meet_helper", meetHelper)}));

private:
  static int meetHelper(int Value) {
    awaitHelper();
    return Value;
  }
};

} // namespace rcc
