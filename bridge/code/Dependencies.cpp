#include "bridge/code/Dependencies.h"

#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

/// R's own byte code does not look these up again either, once a loop is running.
bool isOperator(const std::string &Name) {
  return Name[0] == '%' ? hasTrait(Name, trait::Primitive)
                        : Name[0] != '.' && llvm::all_of(Name, llvm::isPunct);
}

} // namespace

Dependencies::Dependencies(const Region &Plan, const Resolution &Names) {
  std::map<std::pair<int, std::string>, std::size_t> Numbers;
  auto NumberOf = [&](const Place &Where) {
    auto [Known, IsNew] = Numbers.try_emplace({Where.Scope, Where.Name}, Variables.size());
    if (IsNew) {
      SEXP &Symbol = Variables.emplace_back(Variable{Where.Scope}).Symbol;
      callR([&] { Symbol = Rf_install(Where.Name.c_str()); });
    }
    return Known->second;
  };
  for (auto [Number, Each] : llvm::enumerate(Plan.Inputs)) {
    const InputType::Kind Is = Each.Expected.Is;
    if (Each.IsWatched && Each.Where.Scope == Place::Option && Is == InputType::Unbound)
      Options.push_back(Number);
    if (!Each.IsWatched || Each.Where.Scope < Place::Frame || Is == InputType::Active ||
        (Is == InputType::Unbound && isOperator(Each.Where.Name)))
      continue;
    std::size_t Watched = NumberOf(Each.Where);
    if (Is == InputType::List && Each.Where.Path.empty())
      Variables[Watched].List = Number;
  }
  for (const Callback &Site : Plan.Callbacks) {
    Shown.emplace_back();
    for (const auto &Variable : Site.Shown)
      Shown.back().push_back(NumberOf(Variable.first));
  }
  Probes = Names.probesOf([&](const std::string &Name, bool IsStandard) {
    return Plan.Callees.contains(Name) && !(IsStandard && isOperator(Name));
  });
}

} // namespace rcc
