#include "bridge/explain/Profile.h"

#include "bridge/r/Lookup.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {
namespace {

/// The nodes from `Root` down to `Wanted`; none if that is not below it.
std::vector<const Node *> pathTo(const Node &Root, const Node &Wanted) {
  if (&Root == &Wanted)
    return {&Root};
  for (const Argument &Part : Root.Arguments)
    if (std::vector<const Node *> Path = pathTo(*Part.Value, Wanted); !Path.empty()) {
      Path.insert(Path.begin(), &Root);
      return Path;
    }
  return {};
}

/// Of the innermost statement in braces around `Code`. For use inside callR().
int lineOf(const Node &Literal, const Node &Code) {
  int Line = 0;
  const Node *Parent = nullptr;
  for (const Node *Each : pathTo(Literal, Code)) {
    SEXP All = Parent && Parent->Source && Parent->Name == "{" && Parent->needsCode()
                   ? Rf_getAttrib(sourceOf(*Parent), Rf_install("srcref"))
                   : R_NilValue;
    for (R_xlen_t I = 1; TYPEOF(All) == VECSXP && I < XLENGTH(All); ++I)
      if (std::cmp_less_equal(I, Parent->size()) && &(*Parent)[I - 1] == Each)
        Line = Rf_asInteger(VECTOR_ELT(All, I));
    Parent = Each;
  }
  return Line;
}

/// Whether the time that R takes for it is likely to be in functions that no compiler would speed
/// up. For use inside callR().
bool callsRoutine(const Node &Statement) {
  bool HasRoutine = false, HasOwn = false;
  forEachNode(
      Statement.isControl() && Statement.size() > 0 ? Statement[0] : Statement, [&](const Node &N) {
        HasOwn |= N.Is == Form::Literal;
        if ((N.Is != Form::Call && N.Is != Form::Callback) || N.Name.empty())
          return;
        if (const Builtin *Row = findBuiltin(N.Name)) {
          HasRoutine |= (!Row->hasFastVersion() && !Row->has(trait::Derived)) || N.Name == "%*%";
          return;
        }
        SEXP Found = findFunction(R_GlobalEnv, Rf_install(N.Name.c_str()), false);
        const bool IsClosure = Found && TYPEOF(Found) == CLOSXP;
        HasRoutine |= !N.Package.empty() || (IsClosure && R_IsNamespaceEnv(environmentOf(Found)));
        HasOwn |= N.Package.empty() && (IsClosure ? !R_IsNamespaceEnv(environmentOf(Found))
                                                  : !Found || Found == R_UnboundValue);
      });
  return HasRoutine && !HasOwn;
}

} // namespace

Profile::Profile(const Body &Root) : Root(Root) {
  findTags();
  findBodies();
  Seconds End = 0; // A call that was left by a jump has told only some of these of its end.
  for (const Body *Each : llvm::make_first_range(Bodies))
    End = std::max(End, Each->Latest.End);
  for (const auto &[Seen, Time] :
       sampler::timeBetween(Root.Latest.Begin, Root.Latest.HasEnded ? Root.Latest.End : End)) {
    (Seen == sampler::Compiling ? Compiling : Running) += Time;
    const auto [Owner, Tagged] = codeOf(Seen);
    if (!Owner)
      continue;
    const Function *Home = Tagged.Code->Owner;
    const bool IsInRegion = Home != nullptr, IsNamed = Home && !Home->Name.empty();
    Spent &New = Statements.emplace_back(Spent{Owner, Tagged.Code, anchorOf(*Owner, Tagged.Anchor),
                                               Spent::Compiled, IsInRegion, Time,
                                               IsNamed ? Home->Name : Owner->Name});
    callR([&] {
      New.Line = lineOf(Home ? *Home->outermost().Literal : Owner->Code.literal(), *New.Statement);
      if (Tagged.Is != TaggedCode::Compiled)
        New.Is = Tagged.Is == TaggedCode::Operation || callsRoutine(*New.Statement)
                     ? Spent::InRoutine
                     : Spent::Interpreted;
    });
  }
}

void Profile::findTags() {
  for (const Body *Each : Body::all()) {
    Holders.emplace(Each->FirstTag, Holder{Each, nullptr, Each->Code.size()});
    auto Add = [&](const std::shared_ptr<Version> &Region) {
      Holders.emplace(Region->FirstTag, Holder{Each, Region.get(), Region->Plan.Tags.size()});
    };
    llvm::for_each(llvm::make_second_range(Each->Native.VersionsRun), Add);
    for (const std::unique_ptr<CompiledFunction> &Form : Each->Native.functions())
      for (const std::vector<std::shared_ptr<Version>> &AtPoint : Form->Versions)
        llvm::for_each(AtPoint, Add);
  }
}

// A redirection knows the very call. A function that jit() was given knows only its caller's tag.
void Profile::findBodies() {
  Bodies = {{&Root, nullptr}};
  auto Add = [&](const Body *Callee, const Node *Anchor) {
    if (Callee && Callee->Native.Call > Root.Native.Call &&
        !llvm::is_contained(llvm::make_first_range(Bodies), Callee))
      Bodies.emplace_back(Callee, Anchor);
  };
  for (std::size_t Next = 0; Next < Bodies.size(); ++Next) {
    const auto [Caller, Anchor] = Bodies[Next];
    for (const Redirection &Exchange : llvm::make_second_range(Caller->Redirections))
      for (const Redirection::Met &Met : Exchange.Known)
        Add(Met.Callee, Anchor ? Anchor : &Exchange.At);
    for (const Body *Other : Body::all())
      if (const auto [Owner, From] = codeOf(Other->Latest.From); Owner == Caller)
        Add(Other, Anchor ? Anchor : From.Anchor);
  }
}

/// Byte code counts as one callback.
std::pair<const Body *, TaggedCode> Profile::codeOf(sampler::Tag Seen) const {
  auto Found = Holders.upper_bound(Seen);
  if (Found == Holders.begin())
    return {};
  const auto &[First, Held] = *--Found;
  if (Seen - First >= Held.Count)
    return {};
  if (Held.Region)
    return {Held.Owner, Held.Region->Plan.Tags[Seen - First]};
  const Node *Code = &Held.Owner->Code.node(static_cast<int>(Seen - First));
  return {Held.Owner, {Code, Code, TaggedCode::Callback}};
}

const Node *Profile::anchorOf(const Body &Owner, const Node *Own) const {
  const auto Found = llvm::find(llvm::make_first_range(Bodies), &Owner).getCurrent();
  return &Owner == &Root ? Own : Found == Bodies.end() ? nullptr : Found->second;
}

} // namespace rcc
