// Replacements.h: assignments whose target is a call.
#pragma once

#include "frontend/lower/Calls.h"
#include "frontend/lower/Environments.h"
#include "frontend/lower/Stores.h"

namespace rcc {

/// `x$a[i] <- value`, `names(x) <- value` and so on. Gives the value.
Value lowerReplacement(Lowering &L, const Node &Assignment);

/// One call in a target, with the values of its arguments after the first.
struct Access {
  const Node *Code;
  std::vector<Actual> Arguments;

  const std::string &name() const { return Code->Name; }
  bool isSubscript() const { return name() == "[" || name() == "[[" || name() == "$"; }
  /// Whether it is `$`, or `[[` with one subscript.
  bool selectsItem() const {
    return isSubscript() && name() != "[" && Arguments.size() == 1 && Arguments[0].Name.empty();
  }
  const Value &subscript() const { return Arguments[0].Known; }
  std::vector<Actual> after(const Value &Whole) const {
    std::vector<Actual> All = {{.Known = Whole}};
    llvm::append_range(All, Arguments);
    return All;
  }
};

/// One such assignment. Each of the stores gives `New` as it may still be read.
class Replacement {
public:
  using Path = llvm::ArrayRef<Access>;

  Replacement(Lowering &L, const Node &Assignment) : L(L), Assignment(Assignment) {}

  /// Changes `Old`, the value of the destination.
  Value store(const Destination &Into, const Value &Old, Path Steps, const Value &New);
  /// Changes a variable of an environment, or with steps, a part of it.
  Value storeInVariable(const Variable &Where, Path Steps, const Value &New);

private:
  using Work = llvm::function_ref<Value(const Destination &, const Value &)>;

  Value storePlain(const Destination &Into, const Value &Old, Path Steps, const Value &New);
  /// By a getter, a store into a copy of what that gives, and a setter.
  Value storeInCopy(const Destination &Into, const Value &Old, Path Steps, const Value &New);
  /// Gives the part as it is after the store, and sets `Stored`.
  Value changedCopy(const Access &Step, const Value &Part, Path Rest, const Value &New,
                    Value &Stored);
  Value inField(const Destination &Into, Value Whole, std::size_t Field, Work Store);
  std::optional<Value> recordOf(const Value &V) const;
  /// A store of numbers, deep in a list that the frame holds.
  Value storeInItem(const Value &List, Path Steps, const Value &New);
  /// Those that `Step` selects in a vector that is required to be able to hold `New`.
  Value positionsIn(const Value &Vector, const Access &Step, const Value &New);
  /// For a part that R would change in place.
  void requireCheapCopy(const Value &Part);
  /// `Store`, unless no path gets through it, or its guards have failed too often.
  bool triesInPlace(llvm::function_ref<Value()> Store);
  const Node *nodeFor(const Access &Step) const;
  Value get(const Value &Whole, const Access &Step);
  Value set(const Destination &Into, const Value &Old, const Access &Step, const Value &New);
  Value setNatively(const Destination &Into, const Value &Old, const Access &Step,
                    const Value &New);
  void bind(const Destination &Into, const Value &Changed);

  // ObjectStores.cpp has these.
  bool hasMethod(const Access &Step, const ObjectShape &Shape, bool IsRead);
  Value storeInObject(const Destination &Into, const Value &Old, const ObjectShape &Shape,
                      Path Steps, const Value &New);
  Value storeInFrame(const Destination &Into, const Value &Frame, Path Steps, const Value &New);
  Value storeInRow(const Destination &Into, const Value &Frame, const Access &Row,
                   const Value &Which, const Value &New);
  Value storeInColumn(const Destination &Into, const Value &Column, Val Rows, Path Steps,
                      const Value &New);
  Value storeInCell(const Variable &Where, Path Steps, const Value &New);

  Lowering &L;
  const Node &Assignment;
};

} // namespace rcc
