#include "frontend/syntax/Matching.h"

namespace rcc {

std::optional<std::vector<std::size_t>> matchArguments(llvm::ArrayRef<std::string> Formals,
                                                       llvm::ArrayRef<std::string> Names) {
  const std::size_t None = Formals.size();
  std::size_t Dots = 0;
  while (Dots < None && Formals[Dots] != "...")
    ++Dots;
  std::vector<std::size_t> Matched(Names.size(), None);
  std::vector<bool> Taken(Formals.size());

  // Whole names first, then beginnings of names. Only formals before `...` match in part.
  for (bool Partial : {false, true}) {
    const std::vector<bool> TakenBefore = Taken;
    for (std::size_t Formal = 0; Formal < (Partial ? Dots : None); ++Formal) {
      const std::string &Name = Formals[Formal];
      for (std::size_t Actual = 0; Actual < Names.size(); ++Actual) {
        bool Fits = Partial ? !Names[Actual].empty() && Name.starts_with(Names[Actual])
                            : Name == Names[Actual];
        bool IsExact = Partial && Matched[Actual] != None && TakenBefore[Matched[Actual]];
        if (!Fits || TakenBefore[Formal] || IsExact)
          continue;
        if (Taken[Formal] || Matched[Actual] != None)
          return std::nullopt;
        Matched[Actual] = Formal;
        Taken[Formal] = true;
      }
    }
  }

  std::size_t Next = 0;
  for (std::size_t Actual = 0; Actual < Names.size(); ++Actual) {
    if (Matched[Actual] != None)
      continue;
    while (Next < Dots && Taken[Next])
      ++Next;
    Matched[Actual] = Names[Actual].empty() && Next < Dots ? Next++ : Dots;
    if (Matched[Actual] == None)
      return std::nullopt;
  }
  return Matched;
}

std::optional<std::vector<std::size_t>> matchArguments(const Function &Callee,
                                                       llvm::ArrayRef<std::string> Names) {
  std::vector<std::string> Formals;
  for (const Argument &Formal : llvm::drop_end(Callee.Literal->Arguments))
    Formals.push_back(Formal.Name);
  return matchArguments(Formals, Names);
}

const Node *choicesOf(const Node &Call) {
  if (Call.size() == 0 || Call.size() > 2 || !Call.Arguments[0].Name.empty() ||
      (Call.size() == 2 && !Call.Arguments[1].Name.empty() && Call.Arguments[1].Name != "choices"))
    return nullptr;
  const Node *Choices = Call.size() == 2 ? &Call[1] : nullptr;
  for (const Argument &Formal : llvm::drop_end(Call.Owner->Literal->Arguments))
    if (!Choices && Call[0].Is == Form::Symbol && Formal.Name == Call[0].Name)
      Choices = Formal.Value.get();
  auto IsWritten = [](const Argument &Each) {
    return Each.Name.empty() && Each.Value->Is == Form::String && !Each.Value->Name.empty();
  };
  return Choices && Choices->isCallOf("c") && Choices->size() > 0 &&
                 llvm::all_of(Choices->Arguments, IsWritten)
             ? Choices
             : nullptr;
}

const Argument *finallyOf(const Node &Call) {
  const auto Found = std::ranges::find(Call.Arguments, "finally", &Argument::Name);
  return Found == Call.Arguments.end() ? nullptr : &*Found;
}

} // namespace rcc
