// Sampler.h: a sampling profiler that needs no signal.
//
// Running code says where it is by storing a tag. A thread of its own looks at the tag now and
// then, and logs what it saw. It looks less often the longer ago the latest call began, so an idle
// process pays nothing. All but that thread's work is for one thread only.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace rcc::sampler {

/// No array of compiled code has this type, so a store of one is known to leave them alone.
using Tag = unsigned long long;

constexpr Tag Idle = 0, Compiling = 1;

alignas(64) inline volatile Tag Current = Idle;

/// The first of `Count` consecutive tags that have never been used.
Tag reserve(std::size_t Count);

/// Has the samples come often for a while. Gives the same as latest().
double beginCall();
/// The time of the latest sample, in seconds.
double latest();
/// The seconds for each tag, between two such times.
std::map<Tag, double> timeBetween(double From, double To);

/// Changes the current tag for as long as it lives.
class Scope {
public:
  explicit Scope(Tag Inner) : Outer(Current) { Current = Inner; }
  ~Scope() { Current = Outer; }
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;

private:
  const Tag Outer;
};

/// Samples in bounded memory: once it is full, the older ones are thinned out.
class Log {
public:
  explicit Log(std::size_t Capacity);

  /// The time since the sample before counts for `Seen`. It allocates nothing.
  void add(Tag Seen, double Time);
  std::map<Tag, double> timeBetween(double From, double To) const;

private:
  struct Run {
    Tag Seen;
    double End;
  };

  void thin();

  std::vector<Run> Runs;
};

} // namespace rcc::sampler
