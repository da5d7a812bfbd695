#include "bridge/tiering/Markers.h"

#include "frontend/syntax/Builtin.h"

namespace rcc {
namespace {

bool looksSlow(const Node &Loop) {
  Seconds Least = 0, Markers = 0;
  forEachNode(Loop.last(), [&](const Node &N) {
    const bool IsClosure = N.Is == Form::Call && !hasTrait(N.Name, trait::Primitive);
    Least += IsClosure ? tuning::ClosureCall : tuning::Instruction;
    if (N.Is == Form::Block)
      Markers += tuning::Tick * static_cast<double>(N.size());
  });
  return Markers <= tuning::MarkerShare * Least;
}

} // namespace

bool hasMarkers(Body &Owner, const Node &Braces) {
  const Outline &Tree = Owner.Code;
  if (Braces.Is != Form::Block || Braces.size() == 0 || !Tree.isStatement(Braces))
    return false;
  if (const Node *Loop = Tree.loopAround({Position::Before, &Braces}))
    return Owner.site(Site::Loop, *Loop).HasMarkers || looksSlow(*Loop);
  // R's plain interpreter would show the markers in the call of an `if` that fails.
  if (Owner.isInterpreted())
    return &Braces == &Tree.body() && Braces.size() > 1;
  return Owner.function().HasMarkers || (Owner.isYoung() && Tree.hasLoop());
}

bool needsMarker(const Node &Statement) {
  const Node &Value =
      Statement.isAssignment() && !Statement.firstAccess() ? Statement[1] : Statement;
  return Value.needsCode() && !Statement.isLoop();
}

bool hasEarnedMarkers(const Site &Timed) {
  const auto Nodes = static_cast<double>(Timed.Owner.Code.sizeOf(Timed.At));
  return !Timed.HasMarkers && (Timed.Is == Site::Function || Timed.Is == Site::Loop) &&
         Timed.Policy.state() != Tier::Compiled &&
         tuning::CounterShare * Timed.Policy.rate() > Nodes * tuning::Tick &&
         tuning::CounterShare * Timed.Policy.heat() > Timed.Owner.byteCompilation() &&
         (Timed.Is == Site::Function || !looksSlow(Timed.At));
}

} // namespace rcc
