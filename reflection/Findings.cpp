#include "reflection/Findings.h"

#include "support/Fields.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rcc {
namespace {

using analysis::Shape;
using analysis::Size;

std::string packShape(const Shape &Value) {
  return pack({std::to_string(Value.Types),
               std::to_string(Value.Length.Is == Size::Constant ? Value.Length.Number : -1),
               pack(to_vector(make_first_range(Value.Attributes)))});
}

Shape readShape(FieldReader &Fields) {
  Shape Value{.Types = static_cast<analysis::TypeSet>(Fields.number())};
  if (const std::int64_t Length = Fields.number(); Length >= 0)
    Value.Length = {Size::Constant, Length};
  for (const std::string &Name : Fields.list())
    Value.Attributes[Name] = {Shape()};
  return Value;
}

void complete(RExport &Export, FieldReader &Fields) {
  Export.Obstacle = Fields.text();
  if (!Export.Obstacle.empty())
    return;
  Export.Inferred.Wording = Fields.text();
  for (FieldReader Shapes(Fields.text()); Shapes.hasField();)
    Export.Inferred.Result.push_back(readShape(Shapes));
  for (Parameter &Each : Export.Parameters) {
    Each.IsWritten = Fields.number() != 0;
    Each.Expected = Fields.text();
  }
}

} // namespace

std::string Finding::toBytes() const {
  std::string Shapes;
  for (const Shape &Each : Result)
    Shapes += packShape(Each);
  std::string Fields = pack({Obstacle, Wording, Shapes});
  for (const Argument &Each : Arguments)
    Fields += pack({std::to_string(int{Each.IsWritten}), Each.Expected});
  return pack({NameInC, Fields});
}

void applyFindings(StringRef Findings, std::vector<RExport> &Interface) {
  for (FieldReader All(Findings); All.hasField();) {
    const StringRef Name = All.text();
    FieldReader Fields(All.text());
    auto Export = find_if(Interface, [&](const RExport &Each) { return Each.NameInC == Name; });
    if (Export != Interface.end())
      complete(*Export, Fields);
  }
}

} // namespace rcc
