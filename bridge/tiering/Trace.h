// Trace.h: RCC_TRACE_TIERS=1 prints what becomes of each site, and when.
#pragma once

#include "bridge/tiering/Policy.h"
#include "frontend/syntax/Syntax.h"
#include "runtime/Sampler.h"

namespace rcc {

void trace(const Node &At, std::string_view Event, Seconds Taken = 0);

/// Overhead that is traced.
class Chore {
public:
  Chore(const Node &At, std::string_view Name, Overhead::Account From)
      : At(At), Name(Name), Timed(From) {}
  ~Chore() { trace(At, Name, Timed.taken()); }
  Chore(const Chore &) = delete;
  Chore &operator=(const Chore &) = delete;

private:
  const Node &At;
  const std::string_view Name;
  const Overhead Timed;
  const sampler::Scope Tagged{sampler::Compiling};
};

} // namespace rcc
