// Replacements.cpp: an assignment through a replacement function that has a fast version.
//
//   diag(m) <- v      # as R defines it: m <- `diag<-`(m, v), with the value v
#include "frontend/lower/Replacements.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Calls.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {

std::optional<Value> lowerReplacementRow(Lowering &L, const Node &Assignment) {
  const Node &Target = Assignment[0];
  const Builtin *Row = findBuiltin(Target.Name + "<-");
  if (!Row || Row->Prelude.empty() || Assignment.Is != Form::Assign || Target.size() != 1 ||
      Target[0].Is != Form::Symbol || !Target.Arguments[0].Name.empty())
    return std::nullopt;
  Value New = completed(L, evaluate(L, Assignment[1]));
  Value Changed = callBuiltin(L, Row->Name, {readVariable(L, Target[0].Name), New});
  Changed = readyToBind(L, Changed, *Assignment.Owner, Target[0].Name);
  Key Name = targetOf(L, Assignment);
  assignVariable(L, Name, Name.Frame > 0 ? Changed : withAssignedLabels(L, Changed, Assignment));
  return New;
}

} // namespace rcc
