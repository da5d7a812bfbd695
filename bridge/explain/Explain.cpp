#include "bridge/explain/Explain.h"

#include "bridge/r/Reader.h"
#include "frontend/syntax/NeedsR.h"
#include "runtime/Threads.h"
#include "runtime/offload/Offload.h"

namespace rcc {
namespace {

struct Row {
  const Node *Code;
  const Node *Anchor;
  const char *Mode;
  bool IsSimd = false, IsThreaded = false;
  std::string Reason;
  unsigned Exits = 0;    ///< How often the fast version was left for it.
  bool IsLearnt = false; ///< Later versions do without the assumption that failed.
  std::string Device = "cpu";

  auto speed() const { return std::tuple(Device != "cpu", IsThreaded, IsSimd); }
};

/// Where in the jitted function's own source a node is, if it is there at all.
struct Location {
  SEXP Code = R_NilValue;
  int Occurrence = 0; ///< Among equal expressions, from 1.
};

Location locate(const Session &Owner, const Node *Target) {
  Location Found;
  int Seen = 0;
  if (Target && Owner.Root)
    forEachNode(*Owner.Root->function().Literal, [&](const Node &N) {
      if (!N.Source || Found.Occurrence > 0)
        return;
      constexpr int DefaultFlags = 16;
      Seen += R_compute_identical(sourceOf(N), sourceOf(*Target), DefaultFlags);
      if (&N == Target || (N.Source == Target->Source && N.needsCode()))
        Found = {sourceOf(N), Seen};
    });
  return Found;
}

/// For use inside callR().
SEXP describe(const Session &Owner, const Row &Each) {
  Location Place = locate(Owner, Each.Code);
  if (Place.Occurrence == 0)
    Place = locate(Owner, Each.Anchor);
  const char *Names[] = {"code",   "place", "occurrence", "mode",   "simd", "threads",
                         "reason", "exits", "learnt",     "device", ""};
  SEXP Item = PROTECT(Rf_mkNamed(VECSXP, Names));
  R_xlen_t Next = 0;
  auto Add = [&](SEXP Value) {
    SET_VECTOR_ELT(Item, Next++, Value == R_MissingArg ? R_NilValue : Value);
  };
  Add(sourceOf(*Each.Code));
  Add(Place.Code);
  Add(Rf_ScalarInteger(Place.Occurrence));
  Add(Rf_mkString(Each.Mode));
  Add(Rf_ScalarLogical(Each.IsSimd));
  Add(Rf_ScalarLogical(Each.IsThreaded));
  Add(Rf_mkString(Each.Reason.c_str()));
  Add(Rf_ScalarReal(Each.Exits));
  Add(Rf_ScalarLogical(Each.IsLearnt));
  Add(Rf_mkString(Each.Device.c_str()));
  UNPROTECT(1);
  return Item;
}

class Report {
public:
  explicit Report(const Session &Owner) : Owner(Owner) {}

  std::vector<Row> build() {
    if (!Owner.Root)
      return {};
    const Node &Body = Owner.Root->function().body();
    for (const auto &[Function, Ran] : Owner.VersionsRun)
      addSites(*Function, *Ran);
    for (const auto &[Function, Ran] : Owner.VersionsRun)
      addCallbacks(*Function, *Ran);
    for (const auto &[Function, Ran] : Owner.VersionsRun)
      addExits(*Function, *Ran);
    for (const CompiledFunction *Function : Owner.FunctionsRun)
      for (const Point &Each : Function->function().Points)
        if (Each.Is == Point::LoopHead && Function->RanGeneral[Each.Number] && !find(*Each.At))
          Rows.push_back(
              {Each.At, Function->Anchor, "generic", false, false, "it has no fast version"});
    if (Owner.Interpreted)
      addInterpreted(*Owner.Interpreted);
    if (Rows.empty())
      Rows.push_back({&Body, &Body, "compiled", false, false, "it has no loop or long vector"});
    return Rows;
  }

private:
  Row *find(const Node &Code) {
    auto Found =
        llvm::find_if(Rows, [&](const Row &Each) { return Each.Code->Source == Code.Source; });
    return Found == Rows.end() ? nullptr : &*Found;
  }

  void addInterpreted(const Refusal &Why) {
    for (const auto &[Number, Record] : Owner.Regions) {
      if (Record.Call != Owner.Call || !Record.WhyDeclined)
        continue;
      Row Declined{Record.Statement,
                   Record.Statement,
                   "interpreted",
                   false,
                   false,
                   "it " + Record.WhyDeclined->Reason};
      if (Row *Known = find(*Record.Statement))
        *Known = Declined;
      else
        Rows.push_back(Declined);
      addCommonestExit(*Record.Statement);
    }
    if (!find(*Why.At))
      Rows.insert(Rows.begin(),
                  {Why.At, Why.Anchor, "interpreted", false, false, "it " + Why.Reason});
  }

  /// A loop may have been given back to R for exits that were taken in an earlier call.
  void addCommonestExit(const Node &Loop) {
    std::set<const Node *> Inside;
    forEachNode(Loop, [&](const Node &N) { Inside.insert(&N); });
    std::optional<Row> Commonest;
    unsigned Most = 0;
    for (const CompiledFunction *Function : Owner.FunctionsRun)
      for (const auto &AtPoint : Function->Versions)
        for (const std::shared_ptr<Version> &Each : AtPoint)
          for (auto [Way, Times] : llvm::zip(Each->Plan.Guards, Each->Failures))
            if (Times > Most && Way.Then == Guard::Deoptimise && !Way.Reason.empty() &&
                Inside.contains(Way.Statement->At)) {
              Most = Times;
              Commonest = {Way.At, Way.Statement->At, "generic", false, false, "it " + Way.Reason};
            }
    if (Commonest && !find(*Commonest->Code))
      Rows.push_back(*Commonest);
  }

  static std::string whySerial(const Site &Loop) {
    if (!Loop.Kernel && !Loop.WhySerial.empty())
      return Loop.WhySerial;
    return threadCount() > 1 ? "there was too little work" : "there is only one thread";
  }

  /// What became of the launches in which the loop ran.
  static DeviceModule::Record launchesOf(const Version &Ran, const Site &Loop) {
    DeviceModule::Record All;
    if (Ran.OnDevice && Loop.Kernel)
      for (const auto &[Name, Each] : Ran.OnDevice->Kernels)
        if (llvm::is_contained(Ran.Plan.Sites[*Loop.Kernel].KernelNames, Name)) {
          All.Places = std::max(All.Places, Each.Places);
          All.WhyHost = std::max(All.WhyHost, Each.WhyHost);
        }
    return All;
  }

  static Row rowOf(const Version &Ran, const Site &Loop) {
    const DeviceModule::Record Launched = launchesOf(Ran, Loop);
    Row New = Launched.Places.empty()
                  ? rowOnCpu(Ran, Loop)
                  : Row{.Mode = "compiled", .IsThreaded = true, .Device = Launched.Places};
    if (!Launched.WhyHost.empty())
      New.Reason = (Launched.Places.empty() ? "on the CPU: " : "on the CPU: at times, because ") +
                   Launched.WhyHost + (New.Reason.empty() ? "" : "; ") + New.Reason;
    return New;
  }

  static Row rowOnCpu(const Version &Ran, const Site &Loop) {
    Row New{nullptr, nullptr, "compiled"};
    New.IsSimd = Loop.UsesLanes || llvm::any_of(Loop.Lines, [&](unsigned Line) {
                   return Ran.Module->VectorLines.contains(Line);
                 });
    New.IsThreaded = Loop.Kernel && (Ran.Reached[*Loop.Kernel] & RCC_THREADED) != 0;
    if (!New.IsThreaded)
      New.Reason = "one thread: " + whySerial(Loop);
    if (!New.IsSimd)
      New.Reason += std::string(New.Reason.empty() ? "" : "; ") + "scalar: " + Loop.WhyScalar;
    return New;
  }

  void addSites(const CompiledFunction &Function, const Version &Ran) {
    const std::vector<Site> &Sites = Ran.Plan.Sites;
    for (const Site &Each : Sites) {
      const Site &Loop = Each.Outermost || !Each.FusedInto ? Each : Sites[*Each.FusedInto];
      if (!Ran.hasRun(Loop))
        continue;
      Row New = rowOf(Ran, Loop);
      New.Code = Each.Code;
      New.Anchor = Function.Anchor ? Function.Anchor : Each.Anchor;
      if (&Loop != &Each)
        New.Reason = "fused into a later expression";
      Row *Known = find(*Each.Code);
      if (!Known)
        Rows.push_back(New);
      else if (New.speed() > Known->speed())
        *Known = New;
    }
  }

  void addCallbacks(const CompiledFunction &Function, const Version &Ran) {
    for (auto [Site, WasMade] : llvm::zip(Ran.Plan.Callbacks, Ran.CalledBack)) {
      const Node &N = *Site.Code, *Cause = alwaysNeedsR(N);
      if (WasMade && !find(N))
        Rows.push_back(
            {&N, Function.Anchor ? Function.Anchor : &N, "callback", false, false,
             "it " + (Cause ? whyNeedsR(*Cause) : "often needs R") + "; R evaluates it in line"});
    }
  }

  void addExits(const CompiledFunction &Function, const Version &Ran) {
    for (auto [Number, Times] : Ran.GuardsFailed) {
      const Guard &Way = Ran.Plan.Guards[Number];
      if (Way.Then == Guard::Retry || Way.Reason.empty())
        continue;
      // In a function that the general version goes on to call, that function's own exit says more.
      bool IsKnown = llvm::any_of(Rows, [&](const Row &Each) {
        return Each.Code->Source == Way.At->Source && std::string_view(Each.Mode) != "compiled" &&
               !Ran.Plan.Exits[Way.Exit].Answered;
      });
      if (!IsKnown)
        Rows.push_back({Way.At, Function.Anchor ? Function.Anchor : Way.Statement->At,
                        Way.At->Is == Form::Callback && !Ran.Plan.Exits[Way.Exit].Answered
                            ? "callback"
                            : "generic",
                        false, false, "it " + Way.Reason, Times,
                        Way.Assumed.first && Function.Blacklist.contains(Way.Assumed) &&
                            !Ran.Blacklist.contains(Way.Assumed)});
    }
  }

  const Session &Owner;
  std::vector<Row> Rows;
};

} // namespace

SEXP explain(const Session &Owner) {
  std::vector<Row> Rows = Report(Owner).build();
  SEXP List = nullptr;
  callR([&] {
    List = PROTECT(Rf_allocVector(VECSXP, std::ssize(Rows)));
    for (R_xlen_t I = 0; I < std::ssize(Rows); ++I)
      SET_VECTOR_ELT(List, I, describe(Owner, Rows[I]));
    UNPROTECT(1);
  });
  return List;
}

std::optional<std::string> principalSource(const Session &Owner, bool AsIR) {
  const Version *Best = nullptr;
  auto Weight = [](const Version &Ran) {
    return llvm::count_if(Ran.Reached, [](unsigned char Flags) { return Flags != 0; });
  };
  for (const auto &Entry : Owner.VersionsRun)
    if (const Version &Ran = *Entry.second; Ran.Run && (!Best || Weight(Ran) >= Weight(*Best)))
      Best = &Ran;
  if (Best)
    return AsIR ? Best->Plan.PrintIR() : Best->Plan.Source;
  return std::nullopt;
}

void signalUnsupported(const Session &Owner, const Refusal &Why) {
  const Row Refused{Why.At, Why.Anchor, "interpreted", false, false, "it " + Why.Reason};
  callR([&] {
    callPackage("stop_unsupported", {Owner.original(), PROTECT(describe(Owner, Refused))});
    UNPROTECT(1);
  });
}

} // namespace rcc
