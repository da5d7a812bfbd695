// Flow.cpp: finds a function's statements, and which variables are live before each.
//
// Statements are the body, the parts of a `{` that is a statement, and the branches and bodies of
// an `if` or a loop that is one. Everything else is an expression, and is run whole by either the
// fast version or R.
#include "frontend/syntax/Flow.h"

#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

bool addAll(NameSet &Names, const NameSet &More) {
  std::size_t Before = Names.size();
  Names.insert(More.begin(), More.end());
  return Names.size() != Before;
}

void collectReads(const Node &N, NameSet &Names) {
  auto Read = [&](const std::string &Name) { // That may evaluate its default.
    if (Names.insert(Name).second)
      for (const Argument &Formal : llvm::drop_end(N.Owner->Literal->Arguments))
        if (Formal.Name == Name)
          collectReads(*Formal.Value, Names);
  };
  if (N.Is == Form::Literal) {
    llvm::for_each(N.Callee->Free, Read);
    return;
  }
  if (N.Row && N.Row->has(trait::PassesFormals))
    llvm::for_each(N.Owner->Formals, Read);
  // Looking for a function reads a variable of the same name, to see whether it is one.
  if (N.Is == Form::Symbol || N.Is == Form::Call || N.IsAppliedFunction)
    Read(N.Name);
  if (N.CallsSetterVariable)
    Read(N.Name + "<-");
  bool OnlyWritesFirst = N.Is == Form::For || (N.Is == Form::Assign && N[0].Is == Form::Symbol);
  for (const Argument &Child : llvm::drop_begin(N.Arguments, OnlyWritesFirst ? 1 : 0))
    collectReads(*Child.Value, Names);
}

class FlowFinder {
public:
  FlowFinder(Function &Code, bool IsRoot) : Code(Code), IsRoot(IsRoot) {}

  void run(bool IsExposed) {
    Node &Body = *Code.Literal->Arguments.back().Value;
    number(Body, nullptr, true);
    Code.End = &add(Point::End, Body, nullptr);
    link(Body, Code.End);
    if (IsRoot)
      findIslands(Body);
    findCaptured(IsExposed);
    for (bool Changed = true; std::exchange(Changed, false);)
      for (Point &P : llvm::reverse(Code.Points))
        Changed |= addAll(P.Live, liveAt(P));

    Code.Free = Code.Points.front().Live;
    for (const std::string &Formal : Code.Formals)
      Code.Free.erase(Formal);
    forEachNode(*Code.Literal, [&](const Node &N) {
      if (N.Is == Form::SuperAssign)
        Code.Free.insert(N.assignedVariable().Name);
    });
  }

private:
  Point &add(Point::Kind Is, const Node &At, const Point *Loop) {
    return Code.Points.emplace_back(
        Point{.Is = Is, .Number = static_cast<int>(Code.Points.size()), .At = &At, .Loop = Loop});
  }

  NameSet locals() const {
    NameSet All = Code.Formals;
    addAll(All, Code.Assigned);
    return All;
  }

  void findIslands(Node &N, bool IsBelowCallback = false) {
    if (N.IsDeclared)
      return;
    if (N.isLoop() && IsBelowCallback) {
      number(N, nullptr, false);
      link(N, &add(Point::End, N, nullptr));
    }
    if (N.Is == Form::Call && N.Row && N.Row->applies() && !N.Before)
      N.Alone = &add(Point::Expression, N, nullptr);
    for (Argument &Part : N.Arguments)
      if (Part.Value->Is != Form::Literal)
        findIslands(*Part.Value, N.Is == Form::Callback || (IsBelowCallback && !N.isLoop()));
  }

  void capture(const Function &Inner) {
    for (const std::string &Name : Inner.Free) {
      Captured.insert(Name);
      for (const Argument &Formal : llvm::drop_end(Code.Literal->Arguments))
        if (Formal.Name == Name)
          collectReads(*Formal.Value, Captured);
    }
  }

  /// A named inner function may be called from anywhere, and one that is a value even afterwards.
  void findCaptured(bool IsExposed) {
    for (const auto &Inner : Code.InnerFunctions)
      capture(*Inner.second);
    OutlivesCall = IsExposed;
    std::vector<const Function *> Literals;
    forEachNode(*Code.Literal, [&](const Node &N) {
      const bool IsKept = IsRoot && N.Row && N.Row->has(trait::KeepsPromises);
      if (IsKept)
        collectReads(N, Captured);
      OutlivesCall |= N.IsFunctionValue || (IsKept && N.size() > 0);
      if (N.Is == Form::Literal && N.Owner == &Code)
        Literals.push_back(N.Callee);
    });
    if (OutlivesCall)
      for (const Function *Inner : Literals)
        capture(*Inner);
    if (IsExposed)
      addAll(Captured, locals());
  }

  static bool isSequence(const Node &N) { return N.Is == Form::Block && N.size() > 0; }

  void number(Node &N, const Point *Loop, bool IsTail) {
    if (isSequence(N)) {
      for (Argument &Part : N.Arguments)
        number(*Part.Value, Loop, IsTail && &Part == &N.Arguments.back());
      N.Before = N[0].Before;
      return;
    }
    Point &Before = add(Point::Statement, N, Loop);
    Before.IsTail = IsTail;
    N.Before = &Before;
    if (N.Is == Form::If)
      for (Argument &Branch : llvm::drop_begin(N.Arguments))
        number(*Branch.Value, Loop, IsTail);
    if (N.isLoop()) {
      N.Head = &add(Point::LoopHead, N, Loop);
      number(*N.Arguments.back().Value, N.Head, false);
    }
  }

  void link(const Node &N, const Point *Next) {
    if (isSequence(N)) {
      for (std::size_t I = 0; I < N.size(); ++I)
        link(N[I], I + 1 < N.size() ? N[I + 1].Before : Next);
      return;
    }
    Code.Points[N.Before->Number].Next = Next;
    if (N.Is == Form::If)
      for (const Argument &Branch : llvm::drop_begin(N.Arguments))
        link(*Branch.Value, Next);
    if (N.isLoop()) {
      Code.Points[N.Head->Number].Next = Next;
      link(N.last(), N.Head);
    }
  }

  /// What is live after the part of a statement that runs at `P`, which is `Evaluated`.
  static NameSet liveAfter(const Point &P, const Node *&Evaluated) {
    const Node &N = *P.At;
    NameSet Live;
    if (P.Is == Point::LoopHead) {
      Evaluated = N.Is == Form::While ? &N[0] : nullptr;
      Live = N.last().Before->Live;
      if (N.Is == Form::For)
        Live.erase(N[0].Name);
      addAll(Live, P.Next->Live);
    } else if (N.isLoop()) {
      Evaluated = N.Is == Form::For ? &N[1] : nullptr;
      Live = N.Head->Live;
      if (N.Is == Form::For)
        Live.erase(N[0].Name);
    } else if (N.Is == Form::If) {
      Evaluated = &N[0];
      Live = N[1].Before->Live;
      addAll(Live, N.size() == 3 ? N[2].Before->Live : P.Next->Live);
    } else if (N.Is == Form::Break || N.Is == Form::Next) {
      Evaluated = nullptr;
      Live = N.Is == Form::Break ? P.Loop->Next->Live : P.Loop->Live;
    } else if (N.Is != Form::Return) {
      Live = P.Next->Live;
      for (const Node *A = &N; A->Is == Form::Assign && (*A)[0].Is == Form::Symbol; A = &(*A)[1])
        Live.erase((*A)[0].Name);
    }
    return Live;
  }

  NameSet liveAt(const Point &P) const {
    if (P.Is == Point::Expression || (P.Is == Point::End && &P != Code.End))
      return locals();
    if (P.Is == Point::End)
      return OutlivesCall ? Captured : NameSet();
    const Node *Evaluated = P.At;
    NameSet Live = liveAfter(P, Evaluated);
    addAll(Live, Captured);
    if (!Evaluated)
      return Live;
    addAll(Live, namesRead(*Evaluated));
    bool Jumps = false;
    forEachNode(*Evaluated,
                [&](const Node &N) { Jumps |= N.Is == Form::Break || N.Is == Form::Next; });
    if (Jumps && P.Loop)
      addAll(Live, P.Loop->Live); // That includes what is live after the loop.
    return Live;
  }

  Function &Code;
  bool IsRoot;
  NameSet Captured;
  bool OutlivesCall = false;
};

} // namespace

NameSet namesRead(const Node &Expression) {
  NameSet Names;
  collectReads(Expression, Names);
  return Names;
}

void keepAllLive(Function &Code) {
  for (Point &Each : Code.Points) {
    addAll(Each.Live, Code.Formals);
    addAll(Each.Live, Code.Assigned);
  }
}

void findPoints(Function &Code) { FlowFinder(Code, false).run(false); }
void findPointsOfRoot(Function &Code, bool IsExposed) { FlowFinder(Code, true).run(IsExposed); }

} // namespace rcc
