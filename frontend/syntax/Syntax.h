// Syntax.h: an R function as a tree, with what the analyses in this folder find out about it.
#pragma once

#include "frontend/tables/Reason.h"
#include "rt_headers/rcc_region.h"

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace rcc {

struct ResultProfile;
struct Builtin;
struct Function;
struct Node;

/// An R object. Only the host looks inside.
using Handle = void *;

using NameSet = std::set<std::string>;

/// What a node is. The host gives the first seven; analysis turns some calls into the others.
enum class Form : std::uint8_t {
  Constant, ///< NULL or one number; with `Type` RCC_UNBOUND, any other value.
  String,
  Symbol,
  Empty,   ///< As in `m[i, ]`, or a formal without a default.
  Literal, ///< `function(...) ...`: the formals, then the body.
  Foreign, ///< Anything that cannot be compiled; `WhyCallback` says why.
  Call,
  Callback, ///< R evaluates it as it was written.
  Block,
  Parentheses,
  If,
  For,
  While,
  Repeat,
  Break,
  Next,
  Return,
  Assign,
  SuperAssign,
  And,
  Or,
  Switch,
  StopIfNot,
};

/// What evaluating a node may do besides giving a value, a warning or an error.
struct Effects {
  bool Assigns = false;      ///< A variable of its own function.
  bool SuperAssigns = false; ///< Here or in a callee, like the rest.
  bool ReadsShared = false;  ///< A name that some `<<-` of the program assigns.
  bool Draws = false;
  bool Unbounded = false; ///< It may never finish.
  bool Loops = false;
  bool Jumps = false;    ///< `break`, `next` or `return`.
  bool Declares = false; ///< It reaches a callback that the user has declared.

  bool writes() const { return Assigns || SuperAssigns; }
  /// Whether evaluating it early, or when R would not have, cannot be noticed.
  bool isMovable() const { return !(writes() || ReadsShared || Draws || Unbounded || Jumps); }
  bool operator==(const Effects &) const = default;
};

/// An entry point: a place where byte code and native code can hand over to each other.
struct Point {
  enum Kind : std::uint8_t {
    Statement,
    LoopHead,
    End,
    Expression, ///< An apply call inside a statement. Its region gives its value.
  };

  Kind Is = Statement;
  int Number = 0; ///< In source order.
  const Node *At = nullptr;
  const Point *Next = nullptr; ///< Where control goes after the statement or the loop.
  const Point *Loop = nullptr; ///< The head of the loop around it.
  bool IsTail = false;         ///< The statement's value is the function's.
  NameSet Live;                ///< Variables that may be read before they are assigned.
};

inline bool isLoop(Form Is) { return Is == Form::For || Is == Form::While || Is == Form::Repeat; }

struct Argument {
  std::string Name;
  std::unique_ptr<Node> Value;
};

/// A routine of a module, which the host can call by itself.
struct Routine {
  const void *InHost = nullptr;
  const ResultProfile *Expected = nullptr; ///< What it has been inferred to give.

  explicit operator bool() const { return InHost != nullptr; }
};

struct Node {
  Form Is = Form::Foreign;
  Handle Source = nullptr;
  std::string Name;    ///< Of the symbol or the function called; or the string's text.
  std::string Package; ///< Set for `package::name(...)`.
  rcc_type Type = RCC_NULL;
  double Number = 0; ///< NA of any type is the double NA.
  std::vector<Argument> Arguments;

  int Id = 0; ///< Index into its function's `Nodes`.
  const Function *Owner = nullptr;
  /// What `Name` means as a function, unless an inner function has that name. For a literal,
  /// `Callee` is the function that it defines.
  const Builtin *Row = nullptr;
  const Function *Callee = nullptr;
  const Function *Setter = nullptr; ///< In the target of an assignment, unless that is a row.
  bool IsAppliedFunction = false;   ///< It is the FUN of sapply() or the like.
  bool CallsVariable = false;       ///< What it calls is only known from a value.
  bool CallsSetterVariable = false; ///< In a target, whose setter is an inner function.
  bool ComputesCallee = false;      ///< Its first argument stands for the function, as `m$f` does.
  bool IsFunctionValue = false;     ///< An inner function that is neither called nor applied here.
  Reason WhyCallback;
  bool IsDeclared = false;    ///< A callback that `callbacks =` or call_r() asks for.
  Handle Prototype = nullptr; ///< What its value has to be like.
  Handle Inner = nullptr;     ///< For call_r(), the expression that it may be replaced with.
  Routine Direct;             ///< For a callback that needs no interpreter.
  Effects Does;
  // What lowering has found out about it, for the values that it has met.
  std::vector<const Function *> Reaches;      ///< Methods, and closures that are values.
  bool ReadsHeap = false, WritesHeap = false; ///< The variables of an environment that is a value.
  const Point *Before = nullptr;              ///< Set on statements.
  const Point *Head = nullptr;                ///< Set on loops that are statements.
  const Point *Alone = nullptr;               ///< Set on the root's apply calls that are not.

  const Node &operator[](std::size_t Position) const { return *Arguments[Position].Value; }
  std::size_t size() const { return Arguments.size(); }
  /// Whether evaluating it takes more than looking something up.
  bool needsCode() const { return Is >= Form::Call; }
  bool isLoop() const { return rcc::isLoop(Is); }
  bool isControl() const { return isLoop() || Is == Form::Block || Is == Form::If; }
  bool isDots() const { return Is == Form::Symbol && Name == "..."; }
  bool isAssignment() const { return Is == Form::Assign || Is == Form::SuperAssign; }
  bool isCallOf(std::string_view Callee) const { return Is == Form::Call && Name == Callee; }
  const Node &last() const { return *Arguments.back().Value; }

  /// For an assignment, the `x[[i]]` of `x[[i]]$a <- `; null if its target is a variable.
  const Node *firstAccess() const {
    const Node *Access = nullptr;
    for (const Node *Each = &(*this)[0]; Each->Is == Form::Call && Each->size() > 0;
         Each = &(*Each)[0])
      Access = Each;
    return Access;
  }

  /// For an assignment, the `x` of `x <- ` or of `x[i] <- `.
  const Node &assignedVariable() const {
    const Node *Access = firstAccess();
    return (Access ? *Access : *this)[0];
  }
};

struct Function {
  const Node *Literal = nullptr;
  std::string Name;
  const Function *Parent = nullptr; ///< The function that it is written inside.
  int Scope = 0;                    ///< The host's number for the environment around them all.
  bool IsPrelude = false;
  std::string Package;      ///< Set for a prelude that is R's own closure.
  bool IsRecursive = false; ///< It may be, if a variable that is called holds a function that is.
  bool CallsItself = false; ///< By name, perhaps through others.
  bool Dispatches = false;  ///< It calls UseMethod() or NextMethod().
  bool HasData = false;     ///< It is the code of with(), whose frame has the fields of a list too.
  bool KeepsFrame = false;  ///< Its frame may outlive its call, and so is a real environment.
  /// Set if its environment is only known at run time, and `Scope` is one around that: the
  /// functions that are bound in between.
  const NameSet *Captured = nullptr;

  std::vector<const Node *> Nodes; ///< Those that it owns, which leaves out inner functions'.
  NameSet Formals;
  NameSet Assigned;
  std::multimap<std::string, const Function *> InnerFunctions;
  Effects Does;

  std::deque<Point> Points; ///< The first is the entry.
  const Point *End = nullptr;
  NameSet Free; ///< Names that it may read or assign in enclosing frames.

  const Node &body() const { return Literal->last(); }
  std::size_t arity() const { return Literal->size() - 1; }
  const Argument &formal(std::size_t Position) const { return Literal->Arguments[Position]; }
  const Function &outermost() const { return Parent ? Parent->outermost() : *this; }
  bool hasLocal(const std::string &Variable) const {
    return Formals.contains(Variable) || Assigned.contains(Variable);
  }
};

/// A function that a call of a value may turn out to be of.
struct CallTarget {
  const Function *Code = nullptr;
  const Builtin *Row = nullptr;
  std::string Variable, Item; ///< Where it was found, as far as that has names.
};

/// Calls `Visit` on `Root` and on everything below it, parents first.
template <typename Visitor> void forEachNode(const Node &Root, const Visitor &Visit) {
  Visit(Root);
  for (const Argument &Child : Root.Arguments)
    forEachNode(*Child.Value, Visit);
}

inline std::size_t sizeOf(const Node &Root) {
  std::size_t Size = 0;
  forEachNode(Root, [&](const Node &) { ++Size; });
  return Size;
}

/// The one expression of a body, without its braces; otherwise the body.
inline const Node &soleExpression(const Node &Body) {
  const Node *Inner = &Body;
  while (Inner->needsCode() && Inner->Name == "{" && Inner->size() == 1)
    Inner = &(*Inner)[0];
  return *Inner;
}

} // namespace rcc
