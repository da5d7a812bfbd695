// Shortcut.cpp: for a function like `function(x) x + 1`, getting in and out is all the work.
//
// If the latest call was one run of a version that uses nothing of the runtime or of R, and this
// call fits that version, it is simply run. Should it leave by a guard, it has had no effect, and
// the call starts again in the usual way. The record for jit_explain() stays as it is.
#include "bridge/tiering/Shortcut.h"

#include "bridge/execute/Outputs.h"
#include "bridge/profile/Arguments.h"

namespace rcc {
namespace {

constexpr std::size_t MostInputs = 8, MostOutputs = 8;

bool standsAlone(const Version &Code) {
  return Code.Run && Code.Plan.Inputs.size() <= MostInputs &&
         std::cmp_less_equal(Code.Plan.OutputSlots, MostOutputs) &&
         llvm::none_of(Code.Module->Imports, [](llvm::StringRef Name) {
           return Name.starts_with("rcc_") || Name.starts_with("R");
         });
}

const Version *repeatableVersion(const Session &Owner) {
  if (Owner.Depth > 0 || Owner.Interpreted || Owner.VersionsRun.size() != 1)
    return nullptr;
  const auto &[Function, Ran] = Owner.VersionsRun.front();
  bool WasWhole = Function == Owner.Root && Ran->GuardsFailed.empty() &&
                  llvm::is_contained(Function->Versions.front(), Ran);
  return WasWhole && standsAlone(*Ran) ? Ran.get() : nullptr;
}

} // namespace

SEXP repeatLatestCall(Session &Owner, SEXP Environment) {
  const Version *Latest = repeatableVersion(Owner);
  if (!Latest)
    return nullptr;
  Scopes Around;
  Around[0] = parentOf(Environment);
  const unsigned Call = Owner.Call; // An active binding may call the function in turn.
  if (!Owner.Root->Names.stillHolds(Around, Environment) || Owner.Call != Call ||
      prepareArguments(*Owner.Root, Environment, /*StopsAtObject=*/true))
    return nullptr;

  const Region &Plan = Latest->Plan;
  CallFrame Frame{Owner.Root, Environment, R_NilValue};
  llvm::SmallVector<Snapshot, MostInputs> Snapshots; // It never grows, so a jump leaks nothing.
  rcc_slot In[MostInputs], Out[MostOutputs];
  for (auto [Wanted, Symbol, Slot] : llvm::zip(Plan.Inputs, Latest->Symbols, In)) {
    Snapshot &Seen = Snapshots.emplace_back(look(Frame, Around, Wanted.Where, Symbol));
    if (!matches(Wanted.Expected, Seen) || !expandAll(Seen))
      return nullptr;
    Seen.IsUnshared = false;
    if (Seen.Is == InputType::Array || Seen.Is == InputType::Range)
      fillSlot(Slot, Seen);
  }
  const Exit &Way = Plan.Exits[Plan.Guards[Latest->Run(In, Out)].Exit];
  if (Way.Resume)
    return nullptr;
  SEXP Result = OutputReader{Frame, Around, Snapshots, Out, nullptr}.take(Way);
  Owner.WasVisible = Frame.IsVisible;
  return Result;
}

} // namespace rcc
