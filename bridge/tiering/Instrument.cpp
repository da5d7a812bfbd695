// Instrument.cpp: the code of each kind of unit, and of each hook.
//
// A loop is taken out of the code around it, so that C++ can time it, pause it and replace it:
//
//   for (i in x) body      if (<gate>) .External2(runLoop, <gate>, x)
//   CountedLoop            for (i in <take>) if (<ticks>) body else break
//   OneIteration           while (if (<take>) condition else FALSE) body
//   RestOfIteration        while (<take>) { statement; ...; last statement }
//   Statement              { statement; <fall through> }
//   helper(x)              (.External2(findCallee, <gate>))(x)
//
// Each statement is so compiled once. The byte code shows the calls as they were written (see
// ByteCode.h), and wherever R evaluates a call from what it shows, it merely passes the hooks by.
#include "bridge/tiering/Instrument.h"

#include "bridge/r/ByteCode.h"
#include "bridge/r/Lookup.h"
#include "bridge/tiering/Dispatch.h"
#include "bridge/tiering/Handover.h"
#include "bridge/tiering/Markers.h"
#include "bridge/tiering/Reach.h"
#include "bridge/tiering/Redirect.h"
#include "frontend/syntax/Keywords.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

bool anyNode(const Node &Root, llvm::function_ref<bool(const Node &)> Test) {
  return Test(Root) ||
         (Root.Is != Form::Literal && llvm::any_of(Root.Arguments, [&](const Argument &Part) {
            return anyNode(*Part.Value, Test);
          }));
}

/// Whether R's compiler has to see it in the loop around it.
bool mayLeaveLoop(const Node &Root) {
  return anyNode(Root, [](const Node &N) {
    return N.Is == Form::Break || N.Is == Form::Next || isCallWith(N, trait::Evaluates);
  });
}

bool mayReturn(const Node &Root) {
  return anyNode(Root, [](const Node &N) { return N.Is == Form::Return; });
}

/// One of base R's other functions may well change a closure that it is given, as debug() does.
bool mayCallArgument(const Node &N) {
  if (N.Is != Form::Call)
    return false;
  if (const Builtin *Row = findBuiltin(N.Name))
    return Row->takesFunction() || Row->has(trait::Spreads);
  return !R_existsVarInFrame(R_BaseEnv, Rf_install(N.Name.c_str()));
}

/// What R's compiler is to compile an operand's call with: the function that R had found before it
/// evaluated that operand. Null if R would evaluate the arguments from the call that it shows.
SEXP functionAround(const Node &Call) {
  SEXP Name = CAR(sourceOf(Call));
  if (llvm::any_of(Call.Arguments, [](const Argument &Part) { return Part.Value->isDots(); }))
    return nullptr;
  if (Call.Is != Form::Call || (Call.Name[0] != '%' && llvm::all_of(Call.Name, llvm::isPunct)))
    return Name;
  const Builtin *Row = findBuiltin(Call.Name);
  SEXP Function = Row && Rf_isSymbol(Name) ? standardFunction(Name, Row->package()) : nullptr;
  if (!Function || TYPEOF(Function) == SPECIALSXP)
    return nullptr;
  return TYPEOF(Function) == CLOSXP ? Name : Function;
}

} // namespace

Instrumenter::Instrumenter(Body &Owner, UnitKey Key, SEXP Frame)
    : Owner(Owner), Tree(Owner.Code), Key(std::move(Key)), Frame(Frame) {
  callR([&] {
    SEXP List = PROTECT(Rf_cons(R_NilValue, R_NilValue));
    Held = List;
    Rewritten = rewrite();
    StaysUncompiled = isOutermost() && Hooks.empty() && Owner.isInterpreted();
    if (StaysUncompiled)
      Rewritten = rewrite();
    R_PreserveObject(List);
    UNPROTECT(1);
  });
}

Instrumenter::~Instrumenter() { R_ReleaseObject(Held); }

SEXP Instrumenter::fallThrough() {
  static SEXP Mark = nullptr;
  if (!Mark)
    R_PreserveObject(Mark = R_NewEnv(R_EmptyEnv, FALSE, 0));
  return Mark;
}

void Instrumenter::compileInto(Unit &Result) {
  const bool IsDirect =
      isOutermost() && !Owner.Native.Options.IsBlock; // Its `return()` need not jump.
  Originals.insert(StandIns.begin(), StandIns.end());
  callR([&] {
    if (StaysUncompiled) {
      replaceConstants(Rewritten, StandIns);
      SETCAR(Result.Cell, Rewritten);
      return;
    }
    SEXP Locals = hold(Rf_allocVector(STRSXP, std::ssize(Tree.locals())));
    for (auto [Position, Name] : llvm::enumerate(Tree.locals()))
      SET_STRING_ELT(Locals, static_cast<R_xlen_t>(Position), Rf_mkChar(Name.c_str()));
    SEXP Place = Tree.sourceReferenceOf(Tree.node(Key.At));
    SEXP Code = hold(
        callPackage("byte_code", {IsDirect ? Rewritten : call(standIn(R_NilValue), {Rewritten}),
                                  Owner.Native.Options.scopeAround(Frame), Locals,
                                  Place == R_NilValue ? Owner.Native.SourceReference : Place}));
    Code = !isByteCode(Code) ? call("{", {Rewritten}) : IsDirect ? Code : promiseIn(Code);
    replaceConstants(Code, isByteCode(Code) ? Originals : StandIns);
    SETCAR(Result.Cell, Code);
  });
  Result.Hooks = std::move(Hooks);
}

// ---- Making code

SEXP Instrumenter::hold(SEXP Object) { return CAR(SETCDR(Held, Rf_cons(Object, CDR(Held)))); }

SEXP Instrumenter::call(SEXP Function, std::initializer_list<SEXP> Arguments) {
  SEXP Call = hold(Rf_lang1(Function)), Last = Call;
  for (SEXP Each : Arguments)
    Last = SETCDR(Last, Rf_cons(Each, R_NilValue));
  return Call;
}

SEXP Instrumenter::call(const char *Syntax, std::initializer_list<SEXP> Arguments) {
  return call(Rf_install(Syntax), Arguments);
}

/// A constant that R's compiler neither folds nor looks into, and that `Object` then replaces.
SEXP Instrumenter::standIn(SEXP Object) {
  SEXP Hole = hold(R_NewEnv(R_EmptyEnv, FALSE, 0));
  StandIns[Hole] = Object;
  return Hole;
}

SEXP Instrumenter::shownAs(SEXP Rewritten, const Node &Original) {
  Originals[Rewritten] = sourceOf(Original);
  return Rewritten;
}

SEXP Instrumenter::take(int Number) { return hold(Handover::codeToTake(Number)); }

/// `Otherwise` is for a promise that has been saved before it was forced.
SEXP Instrumenter::hook(Hook &Caller, ExternalRoutine Routine, SEXP Argument, SEXP Otherwise) {
  Hooks.push_back(&Caller);
  SEXP Gate = standIn(Owner.gateOf(Caller));
  SEXP Call =
      hold(Argument ? externalCall(Routine, {Gate, Argument}) : externalCall(Routine, {Gate}));
  shownAs(Call, Caller.At);
  const Node *Around = Tree.parentOf(Caller.At);
  while (Around && Around->Is != Form::Call && Around->Is != Form::StopIfNot)
    Around = Tree.parentOf(*Around);
  return Around ? shownAs(call("if", {Gate, Call, Otherwise}), Caller.At) : Call;
}

/// Code that has R's plain interpreter evaluate it, and that costs nothing to compile.
SEXP Instrumenter::asWritten(const Node &N) {
  return call(baseFunction("{"), {standIn(sourceOf(N))});
}

// ---- Units

SEXP Instrumenter::rewrite() {
  const Node &N = Tree.node(Key.At);
  switch (Key.Is) {
  case UnitKey::Whole:
    return visit(N);
  case UnitKey::CountedLoop:
    return rewriteLoop(N, standIn(Owner.tickGateOf(Owner.site(Site::Loop, N))));
  case UnitKey::PlainLoop:
    return rewriteLoop(N, nullptr);
  case UnitKey::OneIteration:
    return rewriteLoop(N, take(MayGoOn));
  case UnitKey::RestOfIteration:
    return call("while", {take(MayGoOn), markedBlock(N, /*EndsIteration=*/true)});
  case UnitKey::Statement:
    return Tree.isTail(N) ? visit(N) : call("{", {visit(N), fallThrough()});
  case UnitKey::Expression:
    break;
  }
  return call("{", {N.Is == Form::Return ? visit(N[0]) : visitParts(N)});
}

/// If there is a `Test`, an iteration begins only if that is TRUE.
SEXP Instrumenter::rewriteLoop(const Node &Loop, SEXP Test) {
  SEXP Repeated = visit(Loop.last());
  if (Loop.Is == Form::For)
    return shownAs(call("for", {sourceOf(Loop[0]), take(Sequence),
                                Test ? call("if", {Test, Repeated, call("break", {})}) : Repeated}),
                   Loop);
  SEXP Condition = Loop.Is == Form::While ? visit(Loop[0]) : Rf_ScalarLogical(TRUE);
  if (Test)
    Condition =
        Loop.Is == Form::While ? call("if", {Test, Condition, Rf_ScalarLogical(FALSE)}) : Test;
  return shownAs(call("while", {Condition, Repeated}), Loop);
}

/// The statements from `First` on, with markers: those beside it, or all to the end of the
/// iteration.
SEXP Instrumenter::markedBlock(const Node &First, bool EndsIteration) {
  SEXP Block = call("{", {}), Last = Block;
  SEXP Places = hold(Rf_cons(Tree.sourceReferenceOf(First), R_NilValue)), LastPlace = Places;
  for (const Node *Next = &First;
       Next && (EndsIteration || Tree.parentOf(*Next) == Tree.parentOf(First));
       Next = Tree.following(*Next)) {
    auto Append = [&](SEXP Code) {
      Last = SETCDR(Last, Rf_cons(Code, R_NilValue));
      LastPlace = SETCDR(LastPlace, Rf_cons(Tree.sourceReferenceOf(*Next), R_NilValue));
    };
    if (needsMarker(*Next)) {
      Append(call("if", {standIn(Owner.markerOf(*Next)), R_NilValue}));
      HasMarkers = true;
    }
    // R's plain interpreter would jump, and so not tell the profiler that the call has ended.
    const bool EndsCall = StaysUncompiled && Next->Is == Form::Return && Next->size() == 1 &&
                          (*Next)[0].needsCode() && Tree.isTail(*Next) &&
                          !Owner.Native.Options.IsBlock;
    Append(visit(EndsCall ? (*Next)[0] : *Next));
  }
  Rf_setAttrib(Block, Rf_install("srcref"), hold(Rf_PairToVectorList(Places)));
  return Block;
}

// ---- Nodes

bool Instrumenter::hasOperand(const Node &N) const {
  return !Key.Operands.empty() &&
         anyNode(N, [&](const Node &Each) { return llvm::is_contained(Key.Operands, Each.Id); });
}

SEXP Instrumenter::visit(const Node &N) {
  R_CheckStack();
  if (llvm::is_contained(Key.Operands, N.Id))
    return shownAs(take(N.Id), N);
  if (N.isLoop())
    return loopHook(N);
  if (hasOperand(N))
    return visitParts(N);
  if (N.Is == Form::Literal)
    return leadsToSite(sourceOf(N.last()), Frame, Owner.Native.Options) ? valueHook(N)
                                                                        : sourceOf(N);
  if (N.Is == Form::Call && Owner.Native.Options.declaration(N.Name) && !mayLeaveLoop(N))
    return hook(Owner.check(N), checkCallback, nullptr, asWritten(N));
  if (hasMarkers(Owner, N))
    return shownAs(markedBlock(N[0], /*EndsIteration=*/false), N);
  if (Site *Apply = isApplyStatement(N) || isApplyOperand(N) || isVectorStatement(N)
                        ? &Owner.site(Site::Apply, N)
                        : nullptr;
      Apply && Apply->IsWanted) {
    SEXP Value = hook(*Apply, runApply, nullptr, asWritten(N));
    return N.Is == Form::Return ? leaving(N, call("return", {Value})) : Value;
  }
  if (N.isCallOf("UseMethod"))
    return methodHook(N);
  SEXP Code = leaving(N, visitParts(N));
  const bool StaysPlain = Code == sourceOf(N) && Owner.isInterpreted() && !StaysUncompiled &&
                          N.needsCode() && Tree.isStatement(N) && !mayReturn(N);
  return StaysPlain ? asWritten(N) : Code;
}

SEXP Instrumenter::visitParts(const Node &N) {
  if (!N.needsCode() || isCallWith(N, trait::Quotes))
    return sourceOf(N);
  SEXP Function = hasOperand(N)        ? functionAround(N)
                  : N.Is == Form::Call ? calleeHook(N)
                                       : CAR(sourceOf(N));
  if (!Function)
    return withOperands(N);
  SEXP Copy = hold(Rf_shallow_duplicate(sourceOf(N))), Cell = CDR(Copy);
  bool HasChanged = Function != CAR(Copy);
  SETCAR(Copy, Function);
  const bool IsOfLibrary =
      N.Is == Form::Call && !hasOperand(N) && isLibraryFunction(CAR(sourceOf(N)), Frame);
  for (std::size_t Position = 0; Position < N.size(); ++Position, Cell = CDR(Cell)) {
    const Node &Part = N[Position];
    const bool MayBeApplied =
        Part.Is == Form::Symbol && !Part.isDots() && mayCallArgument(N) &&
        callLeadsToSite(findFunction(Frame, sourceOf(Part), false), Owner.Native.Options);
    SEXP New = N.isAssignment() && Position == 0 ? withOperands(Part)
               : IsOfLibrary                     ? passedHook(Part)
               : MayBeApplied                    ? valueHook(Part)
                                                 : visit(Part);
    if (New != sourceOf(Part)) {
      SETCAR(Cell, New);
      HasChanged = true;
    }
  }
  return HasChanged ? shownAs(Copy, N) : sourceOf(N);
}

/// Code with nothing but the operands replaced, and that shows so.
SEXP Instrumenter::withOperands(const Node &N) {
  if (llvm::is_contained(Key.Operands, N.Id))
    return take(N.Id);
  if (!hasOperand(N))
    return sourceOf(N);
  SEXP Copy = hold(Rf_shallow_duplicate(sourceOf(N))), Cell = CDR(Copy);
  for (std::size_t Position = 0; Position < N.size(); ++Position, Cell = CDR(Cell))
    SETCAR(Cell, withOperands(N[Position]));
  return Copy;
}

SEXP Instrumenter::loopHook(const Node &Loop) {
  const bool IsWellFormed = Loop.Is != Form::For || Loop[0].Is == Form::Symbol;
  Site &Counter = Owner.site(Site::Loop, Loop);
  if (!IsWellFormed || !Counter.IsWanted)
    return visitParts(Loop);
  Counter.IsSeen = !Tree.isStatement(Loop) || Tree.isTail(Loop);
  return hook(Counter, runLoop, Loop.Is == Form::For ? visit(Loop[1]) : nullptr, asWritten(Loop));
}

SEXP Instrumenter::valueHook(const Node &N) {
  Redirection &Exchange = Owner.redirection(Redirection::Value, N);
  return Exchange.IsWanted ? hook(Exchange, redirectValue, nullptr, asWritten(N)) : sourceOf(N);
}

bool Instrumenter::mayBeClosure(const Node &N) const {
  if (N.Is == Form::Call && N.Package.empty() && !findBuiltin(N.Name))
    return isUsersClosure(findFunction(Frame, CAR(sourceOf(N)), false));
  if (N.Is != Form::Symbol || N.isDots())
    return N.Is == Form::Literal;
  return isUsersClosure(findFunction(Frame, sourceOf(N), false)) ||
         anyNode(Tree.body(), [&](const Node &Each) {
           return Each.Is == Form::Assign && Each[0].Is == Form::Symbol && Each[0].Name == N.Name &&
                  Each[1].Is != Form::Symbol && mayBeClosure(Each[1]);
         });
}

SEXP Instrumenter::passedHook(const Node &N) {
  if (isLambdaFormula(sourceOf(N)))
    return formulaHook(N);
  Redirection *Exchange = mayBeClosure(N) ? &Owner.redirection(Redirection::Passed, N) : nullptr;
  if (!Exchange || !Exchange->IsWanted)
    return visit(N);
  return N.Is == Form::Call ? hook(*Exchange, redirectResult, visit(N), asWritten(N))
                            : hook(*Exchange, redirectValue, nullptr, asWritten(N));
}

SEXP Instrumenter::formulaHook(const Node &Formula) {
  SEXP Finders = hold(Rf_cons(R_NilValue, R_NilValue)), Last = Finders;
  anyNode(Formula[0], [&](const Node &Call) {
    SEXP Name = Call.Is == Form::Call ? CAR(sourceOf(Call)) : nullptr;
    auto IsVariable = [&](const Node &N) { return N.Is == Form::Symbol && N.Name == Call.Name; };
    if (SEXP Finder = Name && !anyNode(Formula, IsVariable) ? calleeHook(Call) : Name;
        Finder != Name) {
      replaceConstants(Finder, StandIns);
      Last = SETCDR(Last, Rf_cons(Finder, R_NilValue));
      SET_TAG(Last, Name);
    }
    return false;
  });
  return Last == Finders ? sourceOf(Formula)
                         : hook(Owner.check(Formula), redirectFormula, standIn(CDR(Finders)),
                                asWritten(Formula));
}

/// What is to stand for the name of the function.
SEXP Instrumenter::calleeHook(const Node &Call) {
  SEXP Name = CAR(sourceOf(Call));
  // What an argument holds differs from call to call.
  auto IsIt = [&](const Argument &Formal) { return Formal.Name == Call.Name; };
  auto RecursByIt = [&](const Node &N) {
    bool Recurs = false;
    if (N.Is == Form::Assign && N[0].Name == Call.Name && N[1].Is == Form::Literal)
      forEachNode(N[1], [&](const Node &Inner) { Recurs |= Inner.isCallOf(Call.Name); });
    return Recurs;
  };
  const bool MayLead = Rf_isSymbol(Name) &&
                       (llvm::any_of(Tree.literal().Arguments, IsIt) ||
                        (Tree.locals().contains(Call.Name) && anyNode(Tree.body(), RecursByIt)) ||
                        callLeadsToSite(findFunction(Frame, Name, false), Owner.Native.Options,
                                        isLibraryFunction(Name, Frame)));
  const bool Repeats = Rf_isSymbol(Name) && isCallWith(Call, trait::Repeats) &&
                       llvm::any_of(Call.Arguments, [&](const Argument &Part) {
                         return leadsToSite(sourceOf(*Part.Value), Frame, Owner.Native.Options);
                       });
  const bool BindsRows = Rf_isSymbol(Name) && isCallWith(Call, trait::Spreads) &&
                         Call.size() == 2 && Call[0].Name == "rbind" && !Call[1].isDots() &&
                         (Call.Arguments[1].Name.empty() || Call.Arguments[1].Name == "args");
  if (!MayLead && !Repeats && !BindsRows)
    return Name;
  Redirection &Exchange = Owner.redirection(MayLead ? Redirection::Call : Redirection::Value, Call);
  if (!Exchange.IsWanted)
    return Name;
  SEXP Search = call(baseFunction("get"),
                     {hold(Rf_ScalarString(PRINTNAME(Name))), hold(Rf_mkString("function"))});
  SET_TAG(CDDR(Search), R_ModeSymbol);
  return hook(Exchange, MayLead ? redirectCall : redirectStandard, nullptr,
              call(baseFunction("{"), {standIn(Search)}));
}

/// For a body that does nothing but dispatch on its first argument.
SEXP Instrumenter::methodHook(const Node &Call) {
  const Node &Whole = Tree.body();
  const bool IsAll = &Whole == &Call || (Whole.Is == Form::Block && &Whole[0] == &Call);
  const std::string &First = Tree.literal().Arguments[0].Name;
  if (!IsAll || Call.size() != 1 || Call[0].Is != Form::String || First.empty() || First == "..." ||
      !Owner.redirection(Redirection::Method, Call).IsWanted)
    return sourceOf(Call);
  return call("{",
              {hook(Owner.redirection(Redirection::Method, Call), offerMethod, nullptr, R_NilValue),
               sourceOf(Call)});
}

bool Instrumenter::isApplyStatement(const Node &N) const {
  auto Applies = [](const Node &Each) {
    return Each.Is == Form::Call && appliesFunction(Each.Name);
  };
  return !N.isControl() && Tree.isStatement(N) && anyNode(N, Applies) && !mayLeaveLoop(N);
}

/// A block is never compiled whole, so each statement of it that might gain by fusion is a site.
bool Instrumenter::isVectorStatement(const Node &N) const {
  if (!Owner.Native.Options.IsBlock || N.isControl() || !Tree.isStatement(N) ||
      Tree.loopAround({Position::Before, &N}))
    return false;
  int Calls = 0;
  return !anyNode(N, [&](const Node &Each) {
    const Builtin *Row = Each.Is == Form::Call ? findBuiltin(Each.Name) : nullptr;
    Calls += Row != nullptr;
    return Row ? !Row->hasFastVersion() || Row->has(trait::Internal)
               : Each.Is >= Form::Literal && Each.Is != Form::Parentheses &&
                     Each.Is != Form::Assign;
  }) && Calls > 2;
}

/// Whether it is an apply call that the region of its statement may well not reach.
bool Instrumenter::isApplyOperand(const Node &N) const {
  if (N.Is != Form::Call || !appliesFunction(N.Name) || Tree.isStatement(N) || mayLeaveLoop(N))
    return false;
  for (const Node *Around = Tree.parentOf(N); Around; Around = Tree.parentOf(*Around)) {
    const Builtin *Row = Around->Is == Form::Call ? findBuiltin(Around->Name) : nullptr;
    if (Around->isControl() ||
        (Around->Is == Form::Call && (!Row || !Row->hasFastVersion() || Row->has(trait::Internal))))
      return true;
    if (Tree.isStatement(*Around))
      break;
  }
  return false;
}

/// `return()` jumps out of a loop's unit, past the sites that are timing it. So it tells them
/// first.
SEXP Instrumenter::leaving(const Node &N, SEXP Code) {
  if (N.Is != Form::Return || isOutermost() || !Tree.isStatement(N) || mayLeaveLoop(N))
    return Code;
  SEXP Notice = hold(externalCall(leaveFunction, {standIn(Owner.gateOf(Owner.function()))}));
  return shownAs(call("{", {Notice, Code}), N);
}

} // namespace rcc
