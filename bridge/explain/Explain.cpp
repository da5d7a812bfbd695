#include "bridge/explain/Explain.h"

#include "bridge/code/Location.h"
#include "bridge/explain/Profile.h"
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/NeedsR.h"
#include "runtime/Threads.h"
#include "runtime/offload/Offload.h"

namespace rcc {
namespace {

/// One of the things that a row has to say.
struct Part {
  enum Kind : std::uint8_t { OneThread, Scalar, OnCpu, NeedsR, Remark };
  static constexpr const char *Names[] = {"one thread", "scalar", "on the CPU", "needs R",
                                          "remark"};

  Part(Kind Is, Reason Why)
      : Is(Is), Message(Why.message()), Advice(Why.remedy()), Why(std::move(Why)) {}

  Kind Is;
  /// Worded here, because an error in R would skip their destructors.
  std::string Message, Advice;
  Reason Why;
};

struct Row {
  const Node *Code;
  const Node *Anchor;
  const char *Mode;
  bool IsSimd = false, IsThreaded = false;
  std::vector<Part> Parts;
  unsigned Exits = 0;    ///< How often native code was left for it.
  bool IsLearnt = false; ///< Later versions do without the assumption that failed.
  std::string Device = "cpu";
  Seconds Time = 0;

  auto speed() const { return std::tuple(Device != "cpu", IsThreaded, IsSimd); }
};

// These are for use inside callR().

SEXP describe(const Session &Owner, const Part &Each) {
  const char *Names[] = {"kind", "id", "message", "remedy", "remedy_of", "occasion", "blamed", ""};
  SEXP Item = PROTECT(Rf_mkNamed(VECSXP, Names));
  R_xlen_t Next = 0;
  auto Add = [&](SEXP Value) { SET_VECTOR_ELT(Item, Next++, Value); };
  const ReasonInfo &Adviser = Each.Why.adviser();
  for (std::string_view Text : std::initializer_list<std::string_view>{
           Part::Names[Each.Is], Each.Why.info().Name, Each.Message, Each.Advice, Adviser.Name,
           ReasonInfo::OccasionNames[Adviser.When]})
    Add(Rf_ScalarString(Rf_mkCharLen(Text.data(), static_cast<int>(Text.size()))));
  Add(locate(Owner, Each.Why.Blamed, nullptr));
  UNPROTECT(1);
  return Item;
}

SEXP describe(const Session &Owner, const Row &Each);

SEXP describe(const Session &Owner, const Spent &Each) {
  const char *Names[] = {"code", "location", "fun", "line", "tier", "seconds", ""};
  SEXP Item = PROTECT(Rf_mkNamed(VECSXP, Names));
  R_xlen_t Next = 0;
  auto Add = [&](SEXP Value) {
    SET_VECTOR_ELT(Item, Next++, Value && Value != R_MissingArg ? Value : R_NilValue);
  };
  Add(sourceOf(*Each.Statement));
  Add(locate(Owner, Each.Statement, Each.Anchor));
  Add(Rf_mkString(Each.Function.c_str()));
  Add(Rf_ScalarInteger(Each.Line > 0 ? Each.Line : NA_INTEGER));
  Add(Rf_mkString(Spent::Names[Each.Is]));
  Add(Rf_ScalarReal(Each.Time));
  UNPROTECT(1);
  return Item;
}

template <typename Item> SEXP describe(const Session &Owner, const std::vector<Item> &Items) {
  SEXP List = PROTECT(Rf_allocVector(VECSXP, std::ssize(Items)));
  for (R_xlen_t I = 0; I < std::ssize(Items); ++I)
    SET_VECTOR_ELT(List, I, describe(Owner, Items[I]));
  UNPROTECT(1);
  return List;
}

SEXP describe(const Session &Owner, const Row &Each) {
  const char *Names[] = {"code",  "location", "mode",   "simd",    "threads", "parts",
                         "exits", "learnt",   "device", "seconds", ""};
  SEXP Item = PROTECT(Rf_mkNamed(VECSXP, Names));
  R_xlen_t Next = 0;
  auto Add = [&](SEXP Value) {
    SET_VECTOR_ELT(Item, Next++, Value == R_MissingArg ? R_NilValue : Value);
  };
  Add(sourceOf(*Each.Code));
  Add(locate(Owner, Each.Code, Each.Anchor));
  Add(Rf_mkString(Each.Mode));
  Add(Rf_ScalarLogical(Each.IsSimd));
  Add(Rf_ScalarLogical(Each.IsThreaded));
  Add(describe(Owner, Each.Parts));
  Add(Rf_ScalarReal(Each.Exits));
  Add(Rf_ScalarLogical(Each.IsLearnt));
  Add(Rf_mkString(Each.Device.c_str()));
  Add(Rf_ScalarReal(Each.Time));
  UNPROTECT(1);
  return Item;
}

bool contains(const Node &Root, const Node &Part) {
  bool Found = false;
  forEachNode(Root, [&](const Node &N) { Found |= N.Source == Part.Source && Part.needsCode(); });
  return Found;
}

class Report {
public:
  Report(const Body &Root, const Profile &Times) : Root(Root), Times(Times) {}

  std::vector<Row> build() {
    for (const auto &[Called, Anchor] : Times.Bodies) {
      const Body &Each = *Called;
      Outer = Anchor;
      for (const auto &[Function, Ran] : Each.Native.VersionsRun)
        addLoops(*Ran);
      for (const auto &[Function, Ran] : Each.Native.VersionsRun)
        addCallbacks(*Ran);
      for (const auto &[Function, Ran] : Each.Native.VersionsRun)
        addOperations(*Ran);
      for (const auto &[Function, Ran] : Each.Native.VersionsRun)
        addExits(*Function, *Ran);
      for (const Site &Counted : llvm::make_second_range(Each.Sites))
        addSite(Counted);
    }
    const Node &Whole = Root.Code.body();
    if (Rows.empty() && !Root.Native.Options.IsBlock)
      Rows.push_back({&Whole, &Whole, "compiled", false, false, {{Part::Remark, why::NoLoops}}});
    for (const Spent &Each : Times.Statements)
      charge(Each);
    return Rows;
  }

private:
  const Node *anchor(const Node *Own) const { return Outer ? Outer : Own; }

  Row *find(const Node &Code) {
    auto Found =
        llvm::find_if(Rows, [&](const Row &Each) { return Each.Code->Source == Code.Source; });
    return Found == Rows.end() ? nullptr : &*Found;
  }

  /// The row of the statement itself, or else of the innermost loop around it.
  Row *rowFor(const Node &Statement, bool IsCompiled) {
    auto Distance = [&](const Row &Each) {
      const bool IsOfTier = (std::string_view(Each.Mode) == "compiled") == IsCompiled;
      if (Each.Code->Source == Statement.Source ||
          (!Statement.isLoop() && Statement.Is != Form::Block && contains(Statement, *Each.Code)))
        return IsOfTier ? 0.0 : 1.0;
      return contains(*Each.Code, Statement) ? static_cast<double>(sizeOf(*Each.Code)) : INFINITY;
    };
    const auto Nearest = std::ranges::min_element(Rows, {}, Distance);
    return Rows.empty() || std::isinf(Distance(*Nearest)) ? nullptr : &*Nearest;
  }

  /// A statement on which byte code has spent long gets a row of its own.
  void charge(const Spent &Cost) {
    constexpr double LeastShare = 0.05, LeastTime = 0.02;
    const Node &Statement = *Cost.Statement;
    Row *Own = rowFor(Statement, Cost.Is == Spent::Compiled);
    const bool IsOwn =
        Own && (Own->Code->Source == Statement.Source || contains(Statement, *Own->Code));
    if (!IsOwn && !Cost.IsInRegion && !Statement.isLoop() && Statement.Is != Form::Block &&
        (!Own || std::string_view(Own->Mode) != "compiled") &&
        Cost.Time >= std::max(LeastTime, LeastShare * Times.Running))
      Own = &Rows.emplace_back(Row{
          &Statement,
          Cost.Anchor,
          "interpreted",
          false,
          false,
          {{Part::Remark, Cost.Is == Spent::InRoutine ? why::TimeIsInRoutine : why::TimeIsInR}}});
    if (!Own && Cost.Anchor)
      Own = rowFor(*Cost.Anchor, Cost.Is == Spent::Compiled);
    if (!Own && Rows.size() == 1 && Rows[0].Code == &Root.Code.body())
      Own = Rows.data();
    if (Own)
      Own->Time += Cost.Time;
  }

  static Refusal whyInterpreted(const Site &Counted) {
    const Session &Native = Counted.Owner.Native;
    const Node *At = &Counted.At;
    const bool IsGivenUp = Counted.Policy.state() == Tier::GivenUp;
    const auto Refused = Native.Refusals.find({At->Id, Counted.Is == Site::Function});
    if (Refused != Native.Refusals.end() && IsGivenUp)
      return Refused->second;
    if (!Counted.Owner.mayBeRewritten())
      return {At, At, why::SyntaxUnusable};
    return {At, At,
            IsGivenUp || Counted.Policy.state() == Tier::Doubted || Counted.Owner.isEager()
                ? why::GainsNothing
            : Counted.Policy.isIdle()              ? why::EnteredTooOften
            : Counted.Policy.state() == Tier::Cold ? why::Cold
                                                   : why::StillCompiling};
  }

  /// A loop that was compiled part of the way through counts as compiled.
  void addSite(const Site &Counted) {
    if (Counted.Is == Site::Loop && Counted.RanNatively == Counted.Owner.Native.Call &&
        !find(Counted.At))
      Rows.push_back({&Counted.At,
                      anchor(&Counted.At),
                      "compiled",
                      false,
                      false,
                      {{Part::Remark, why::NeedsNoLoop}}});
    const bool HasRun = Counted.RanInR == Counted.Owner.Native.Call || !Counted.IsWanted;
    if (!HasRun ||
        ((Outer || Counted.Owner.Native.Options.IsBlock) && Counted.Is == Site::Function))
      return;
    const Refusal Refused = whyInterpreted(Counted);
    const bool IsWhole = Counted.Is == Site::Function;
    if (IsWhole && Refused.At == &Counted.At && Counted.Policy.state() != Tier::GivenUp &&
        Counted.Owner.Sites.size() > 1)
      return;
    const Row New{IsWhole ? Refused.At : &Counted.At,
                  anchor(IsWhole ? Refused.Anchor : &Counted.At),
                  "interpreted",
                  false,
                  false,
                  {{Part::NeedsR, Refused.Why}}};
    if (Row *Known = find(*New.Code); !Known)
      Rows.insert(IsWhole ? Rows.begin() : Rows.end(), New);
    else if (!IsWhole && Counted.Policy.state() == Tier::GivenUp && Counted.Policy.hasLost())
      *Known = New;
  }

  static Reason whySerial(const ReportedLoop &Loop) {
    if (!Loop.Kernel && Loop.WhySerial)
      return Loop.WhySerial;
    return threadCount() > 1 ? why::TooLittleWork : why::OneThread;
  }

  /// What became of the launches in which the loop ran.
  static DeviceModule::Record launchesOf(const Version &Ran, const ReportedLoop &Loop) {
    DeviceModule::Record All;
    if (Ran.OnDevice && Loop.Kernel)
      for (const auto &[Name, Each] : Ran.OnDevice->Kernels)
        if (llvm::is_contained(Ran.Plan.Sites[*Loop.Kernel].KernelNames, Name)) {
          All.Places = std::max(All.Places, Each.Places);
          All.WhyHost = std::max(All.WhyHost, Each.WhyHost);
        }
    return All;
  }

  static Row rowOf(const Version &Ran, const ReportedLoop &Loop) {
    const DeviceModule::Record Launched = launchesOf(Ran, Loop);
    Row New = Launched.Places.empty()
                  ? rowOnCpu(Ran, Loop)
                  : Row{.Mode = "compiled", .IsThreaded = true, .Device = Launched.Places};
    if (!Launched.WhyHost.empty())
      New.Parts.insert(New.Parts.begin(),
                       {Part::OnCpu,
                        {Launched.Places.empty() ? why::DeviceDeclines : why::DeviceDeclinesAtTimes,
                         Launched.WhyHost}});
    return New;
  }

  static Row rowOnCpu(const Version &Ran, const ReportedLoop &Loop) {
    Row New{nullptr, nullptr, "compiled"};
    New.IsSimd = Loop.UsesLanes || llvm::any_of(Loop.Lines, [&](unsigned Line) {
                   return Ran.Module->VectorLines.contains(Line);
                 });
    New.IsThreaded = Loop.Kernel && (Ran.Reached[*Loop.Kernel] & RCC_THREADED) != 0;
    if (!New.IsThreaded)
      New.Parts.emplace_back(Part::OneThread, whySerial(Loop));
    if (!New.IsSimd)
      New.Parts.emplace_back(Part::Scalar, Loop.WhyScalar);
    return New;
  }

  void addLoops(const Version &Ran) {
    const std::vector<ReportedLoop> &Sites = Ran.Plan.Sites;
    for (const ReportedLoop &Each : Sites) {
      const ReportedLoop &Loop = Each.Outermost || !Each.FusedInto ? Each : Sites[*Each.FusedInto];
      if (!Ran.hasRun(Loop))
        continue;
      Row New = rowOf(Ran, Loop);
      New.Code = Each.Code;
      New.Anchor = anchor(Each.Anchor);
      if (&Loop != &Each)
        New.Parts = {{Part::Remark, why::Fused}};
      Row *Known = find(*Each.Code);
      if (!Known)
        Rows.push_back(New);
      else if (New.speed() > Known->speed())
        *Known = New;
    }
  }

  void addCallbacks(const Version &Ran) {
    for (auto [Site, WasMade] : llvm::zip(Ran.Plan.Callbacks, Ran.CalledBack)) {
      const Node &N = *Site.Code, *Cause = alwaysNeedsR(N);
      if (WasMade && !find(N))
        Rows.push_back({&N,
                        anchor(&N),
                        "callback",
                        false,
                        false,
                        {{Part::NeedsR, Cause ? whyNeedsR(*Cause) : why::OftenNeedsR},
                         {Part::Remark, why::EvaluatedInLine}}});
    }
  }

  /// An apply call that R has put together has a row for its loop too.
  void addOperations(const Version &Ran) {
    auto HasRow = [&](const Operation &Site) {
      return llvm::any_of(Rows, [&](const Row &Each) {
        return Each.Code->Source == Site.Code->Source &&
               (!Site.Row->applies() || std::string_view(Each.Mode) != "compiled");
      });
    };
    for (auto [Site, WasMade] : llvm::zip(Ran.Plan.Operations, Ran.Operated))
      if (WasMade && !HasRow(Site))
        Rows.push_back({Site.Code,
                        anchor(Site.Anchor),
                        "generic",
                        false,
                        false,
                        {{Part::NeedsR, Site.Why}, {Part::Remark, why::OperatedInLine}}});
  }

  void addExits(const CompiledFunction &Function, const Version &Ran) {
    for (auto [Number, Times] : Ran.GuardsFailed) {
      const Guard &Way = Ran.Plan.Guards[Number];
      if (Way.Then == Guard::Retry || !Way.Why)
        continue;
      // In a function that R goes on to call, that function's own exit says more.
      bool IsKnown = llvm::any_of(Rows, [&](const Row &Each) {
        return Each.Code->Source == Way.At->Source && std::string_view(Each.Mode) != "compiled" &&
               !Ran.Plan.Exits[Way.Exit].Answered;
      });
      if (!IsKnown)
        Rows.push_back({Way.At,
                        anchor(Way.Statement->At),
                        Way.At->Is == Form::Callback && !Ran.Plan.Exits[Way.Exit].Answered
                            ? "callback"
                            : "generic",
                        false,
                        false,
                        {{Part::NeedsR, Way.Why}},
                        Times,
                        Way.Assumed.first && Function.Blacklist.contains(Way.Assumed) &&
                            !Ran.Blacklist.contains(Way.Assumed)});
    }
  }

  const Body &Root;
  const Profile &Times;
  const Node *Outer = nullptr; ///< What leads from the root to the function in hand.
  std::vector<Row> Rows;
};

} // namespace

SEXP explain(const Body &Function) {
  const Profile Times(Function);
  const std::vector<Row> Rows = Report(Function, Times).build();
  SEXP List = nullptr;
  callR([&] {
    const char *Names[] = {"rows", "statements", "running", "compiling", ""};
    List = PROTECT(Rf_mkNamed(VECSXP, Names));
    SET_VECTOR_ELT(List, 0, describe(Function.Native, Rows));
    SET_VECTOR_ELT(List, 1, describe(Function.Native, Times.Statements));
    SET_VECTOR_ELT(List, 2, Rf_ScalarReal(Times.Running));
    SET_VECTOR_ELT(List, 3, Rf_ScalarReal(Times.Compiling));
    UNPROTECT(1);
  });
  return List;
}

std::optional<std::string> principalSource(const Body &Function, bool AsIR) {
  const Version *Best = nullptr;
  auto Weight = [](const Version &Ran) {
    return llvm::count_if(Ran.Reached, [](unsigned char Flags) { return Flags != 0; });
  };
  const Profile Times(Function);
  for (const Body *Each : llvm::make_first_range(Times.Bodies))
    for (const auto &Entry : Each->Native.VersionsRun)
      if (const Version &Ran = *Entry.second; Ran.Run && (!Best || Weight(Ran) >= Weight(*Best)))
        Best = &Ran;
  if (Best)
    return AsIR ? Best->Plan.PrintIR() : Best->Plan.Source;
  return std::nullopt;
}

} // namespace rcc
