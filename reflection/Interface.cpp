#include "reflection/Interface.h"

#include "reflection/InferSizes.h"
#include "reflection/Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace rcc {
namespace {

/// Appends `_` to reserved words and repeats. A name that needs no change gets none.
template <typename Item> void makeNamesUsable(std::vector<Item> &Items) {
  StringSet<> Taken;
  std::vector<std::string *> Unusable;
  for (Item &Each : Items)
    if (Each.Name.empty() || isReserved(Each.Name) || !Taken.insert(Each.Name).second)
      Unusable.push_back(&Each.Name);
  for (std::string *Name : Unusable) {
    if (Name->empty())
      *Name = "unnamed";
    while (isReserved(*Name) || !Taken.insert(*Name).second)
      *Name += '_';
  }
}

DataType withUsableFields(DataType Type) {
  makeNamesUsable(Type.Fields);
  for (Field &Each : Type.Fields)
    Each.Type = withUsableFields(std::move(Each.Type));
  return Type;
}

RExport exportOf(RExport::Form Kind, const Export &Record, const Resolved &Meaning) {
  RExport Result{Kind, Record.Name, Record.Name, Record.Comment};
  if (Meaning.Problem)
    Result.Obstacle = Meaning.Problem->Reason;
  else
    Result.Type = withUsableFields(Meaning.Type);
  return Result;
}

std::vector<Formal> formalsOf(const RExport &Export) {
  std::vector<Formal> All;
  for (const Parameter &Each : Export.Parameters)
    if (Each.isFormal())
      All.push_back({Each.Name});
  if (Export.isLaunch() && !Export.uses(Role::Input))
    All.push_back({DimFormal.str()});
  if (Export.HasGrid)
    All.push_back({RangeFormal.str(), true});
  if (Export.HasGrid && Export.Kind == RExport::Kernel && Export.hasValue())
    All.push_back({IntoFormal.str(), true});
  return All;
}

RExport bindCallable(RExport::Form Kind, const Exports &Records, const ExportedFunction &Record) {
  const Resolved Meaning = resolve(Records, Record);
  RExport Result = exportOf(Kind, Record, Meaning);
  if (Meaning.Problem)
    return Result;
  for (auto [Declared, Type] : zip(Record.Parameters, Meaning.Parameters)) {
    bool IsWritten = Records.Version == 1 ? !Type.IsConst : Declared.IsWritten;
    Result.Parameters.push_back({Declared.Name, Declared.Name, withUsableFields(Type), Declared.Use,
                                 Result.isRoutine() || (IsWritten && Type.isArray())});
  }
  makeNamesUsable(Result.Parameters);
  Result.Inferences = inferSizes(Result.Parameters);
  Result.HasGrid = Result.isLaunch() && Records.Version > 1;
  Result.Formals = formalsOf(Result);
  return Result;
}

/// A struct goes by the name of its typedef, or else by its tag.
StringRef nameOfStruct(const Exports &Records, const Definition &Struct) {
  for (const Definition &Each : Records.Definitions)
    if (Each.Kind == Definition::Typedef && Each.Target == Struct.Name)
      return Each.Name;
  StringRef Name = Struct.Name;
  Name.consume_front("struct ");
  return Name;
}

void addConstructors(const Exports &Records, std::vector<RExport> &All) {
  for (const Definition &Struct : Records.Definitions) {
    if (Struct.Kind != Definition::Struct)
      continue;
    StringRef Name = nameOfStruct(Records, Struct);
    const Resolved Meaning = resolve(Records, Struct);
    if (Meaning.Problem || Name.starts_with("rcc_"))
      continue;
    RExport Result = exportOf(RExport::Constructor, {Name.str(), Struct.Comment}, Meaning);
    Result.NameInC = Struct.Name;
    for (auto [Each, Declared] : zip(Result.Type.Fields, Struct.Members))
      Result.Parameters.push_back({Each.Name, Declared.Name, Each.Type});
    Result.Formals = formalsOf(Result);
    All.push_back(std::move(Result));
  }
}

} // namespace

bool RExport::uses(Role Use) const {
  return any_of(Parameters, [&](const Parameter &Each) { return Each.Use == Use; });
}

std::vector<std::string> RExport::results() const {
  std::vector<std::string> Names;
  for (const Parameter &Each : Parameters)
    if (Each.IsWritten && !isRoutine())
      Names.push_back(Each.Name);
  std::string Value = "value";
  while (is_contained(Names, Value))
    Value += '_';
  if (hasValue())
    Names.insert(Names.begin(), Value);
  return Names;
}

std::vector<std::string> RExport::parameterNames() const {
  std::vector<std::string> Names;
  Names.reserve(Parameters.size());
  for (const Parameter &Each : Parameters)
    Names.push_back(Each.Name);
  return Names;
}

std::vector<RExport> interfaceOf(const Exports &Records) {
  std::vector<RExport> All;
  for (const ExportedVariable &Record : Records.Variables) {
    All.push_back(exportOf(Record.IsConst ? RExport::Constant : RExport::Variable, Record,
                           resolve(Records, Record)));
    All.back().InitialValue = Record.Value;
  }
  auto Add = [&](RExport::Form Kind, const ExportedFunction &Record) {
    if (!isForRuntime(Record))
      All.push_back(bindCallable(Kind, Records, Record));
  };
  for (const ExportedFunction &Record : Records.Functions)
    Add(RExport::Function, Record);
  for (const ExportedFunction &Record : Records.Kernels)
    Add(RExport::Kernel, Record);
  for (const ExportedReduction &Record : Records.Reductions)
    Add(RExport::Reduction, Record.Signature);
  addConstructors(Records, All);
  makeNamesUsable(All);
  return All;
}

} // namespace rcc
