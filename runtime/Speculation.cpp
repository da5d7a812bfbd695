// Speculation.cpp: bounds the time spent on iterations that R may never reach, and that may never
// end.
#include "runtime/Task.h"

namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::duration Patience = std::chrono::milliseconds(250);
/// How much longer than all earlier work a speculative batch may take.
constexpr int Growth = 16;

} // namespace

// The first batch is of one iteration, which R does reach.
void rcc_speculate(rcc_task *Public, rcc_bool Begins) {
  auto &Self = *static_cast<rcc::Task *>(Public);
  Self.Deadline.reset();
  if (!Begins)
    return;
  const Clock::time_point Now = Clock::now();
  if (Self.FirstSpeculation)
    Self.Deadline = Now + Patience + Growth * (Now - *Self.FirstSpeculation);
  else
    Self.FirstSpeculation = Now;
}

rcc_index rcc_keep_waiting(rcc_index Since) {
  const rcc_index Now = Clock::now().time_since_epoch().count();
  return Since == 0 ? Now : Now - Since < Patience.count() ? Since : -1;
}
