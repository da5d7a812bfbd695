#include "bridge/entry/AheadOfTime.h"

#include "bridge/code/Location.h"
#include "bridge/profile/Inputs.h"
#include "runtime/Task.h"

namespace rcc {

std::string translateFunction(Session &Owner, SEXP Frame, const char *Prefix, bool ForDevice) {
  Scopes Around{parentOf(Frame)};
  CompiledFunction &Code = Owner.resolve(Program::Closed, Around, Frame);
  if (const std::optional<Refusal> &Why = Code.Whole.refusal())
    signalUnsupported(Owner, *Why);
  const CallFrame Call{&Code, Frame, R_NilValue};
  const Variation Unknown;
  FrameObserver Values(Call, Around, {}, Unknown);
  Region Plan = buildRegion(Code.Whole, Code.function().Points.front(), Values,
                            {.Math = ForDevice ? MathMode::Accurate : Owner.Options.Math,
                             .StackLimit = Task(nullptr).stack_limit,
                             .Prefix = Prefix,
                             .ForDevice = ForDevice})
                    .value();
  if (Plan.Is != Region::Compiled) {
    const Guard &Way = Plan.Guards[Plan.OnlyGuard];
    signalUnsupported(Owner, {Way.At, Way.Statement ? Way.Statement->At : Way.At,
                              Way.Why ? Way.Why : why::NoFastVersion});
  }
  return std::move(Plan.Source);
}

} // namespace rcc
