#include "bridge/entry/AheadOfTime.h"

#include "bridge/explain/Explain.h"
#include "bridge/profile/Inputs.h"
#include "runtime/Task.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace rcc {
namespace {

struct Entry {
  Entry(Session &Owner, SEXP Environment)
      : Around{parentOf(Environment)},
        Code(Owner.resolve(Owner.codeOf(Owner.original()), Program::Closed, Around, Environment)),
        Frame{&Code, Environment, R_NilValue} {}

  Region plan(const char *Prefix, bool ForDevice = false) {
    FrameObserver Values(Frame, Around, {});
    return buildRegion(Code.Whole, Code.function().Points.front(), Values,
                       {.Math = ForDevice ? MathMode::Accurate : Code.Owner.Options.Math,
                        .StackLimit = Task(nullptr).stack_limit,
                        .Prefix = Prefix,
                        .ForDevice = ForDevice});
  }

  Scopes Around;
  CompiledFunction &Code;
  CallFrame Frame;
};

std::string digestOf(const Region &Plan) { return llvm::utohexstr(llvm::xxh3_64bits(Plan.Source)); }

/// The digest of a function's text, and the number of lines before it in the file.
llvm::StringRef placeOf(const Exports &Records, std::size_t Position) {
  for (const RecordedPragma &Pragma : Records.Pragmas)
    if (Pragma.Name == "r_region" && Position-- == 0)
      return Pragma.Value;
  return {};
}

} // namespace

SEXP translateFunction(Session &Owner, SEXP Frame, const char *Prefix, bool ForDevice) {
  Entry Function(Owner, Frame);
  Owner.Root = &Function.Code; // A refusal finds its line there.
  if (const std::optional<Refusal> &Why = Function.Code.Whole.refusal())
    signalUnsupported(Owner, *Why);
  Region Plan = Function.plan(Prefix, ForDevice);
  if (Plan.Is != Region::Compiled) {
    const Guard &Way = Plan.Guards[Plan.OnlyGuard];
    signalUnsupported(Owner, {Way.At, Way.Statement ? Way.Statement->At : Way.At,
                              Way.Reason.empty() ? "has no fast version" : Way.Reason});
  }
  std::string Digest = digestOf(Plan);
  SEXP List = nullptr;
  callR([&] {
    List = PROTECT(Rf_allocVector(VECSXP, 2));
    SET_VECTOR_ELT(List, 0, Rf_mkString(Plan.Source.c_str()));
    SET_VECTOR_ELT(List, 1, Rf_mkString(Digest.c_str()));
    UNPROTECT(1);
  });
  return List;
}

bool adoptVersion(Session &Owner, SEXP Frame, const char *Prefix,
                  const std::shared_ptr<LoadedModule> &Module, std::size_t Position) {
  Entry Function(Owner, Frame);
  if (Function.Code.Whole.refusal())
    return false;
  Region Plan = Function.plan(Prefix);
  const std::vector<ExportedFunction> &Exported = Module->Records.Functions;
  auto Found = llvm::find_if(Exported, [&](const ExportedFunction &Each) {
    return Each.Name == Prefix + std::string(EntryName);
  });
  auto [Digest, Offset] = placeOf(Module->Records, Position).split(' ');
  unsigned LinesBefore = 0;
  if (Digest != digestOf(Plan) || Offset.getAsInteger(10, LinesBefore) || Found == Exported.end())
    return false;
  for (Site &Loop : Plan.Sites)
    for (unsigned Line : std::exchange(Loop.Lines, {}))
      Loop.Lines.insert(Line + LinesBefore);
  auto Adopted = std::make_shared<Version>(std::move(Plan), Function.Code.Names);
  Adopted->attach(Module, Found - Exported.begin());
  Function.Code.Versions.front().push_back(std::move(Adopted));
  return true;
}

} // namespace rcc
