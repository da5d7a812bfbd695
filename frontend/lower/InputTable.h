// InputTable.h: what a region reads from R. A place becomes an input when it is first asked about.
#pragma once

#include "frontend/interface/Region.h"
#include "frontend/lower/Value.h"

namespace rcc {

class InputTable {
public:
  InputTable(Observer &Host, Region &Result) : Host(Host), Result(Result) {}

  int numberOf(const Place &Where) {
    auto [Known, IsNew] = Numbers.try_emplace(Where, Result.Inputs.size());
    if (IsNew)
      Result.Inputs.push_back({Where, Host.observe(Where)});
    Result.Inputs[Known->second].IsWatched = true;
    return Known->second;
  }
  /// The same for one that has been asked about.
  int at(const Place &Where) const { return Numbers.at(Where); }
  /// It lasts as long as the observer.
  const HeapProfile *survey(const Place &Where) { return Host.survey(Where).get(); }
  const HeapProfile *survey(Handle Sample, const std::string &Name, bool Inherits) {
    return Host.survey(Sample, Name, Inherits).get();
  }
  Handle constantOf(llvm::ArrayRef<std::string> Strings) { return Host.constantOf(Strings); }

  /// `Read` emits the reads of its slot, the first time.
  const Value &valueOf(int Input, llvm::function_ref<Value()> Read) {
    const auto Known = Values.find(Input);
    return Known != Values.end() ? Known->second : Values.emplace(Input, Read()).first->second;
  }

  /// Says that another variable may refer to it at run time.
  void lend(int Input) { Lent.insert(Input); }
  /// Of a variable whose list is only ever seen field by field.
  void noteRecord(const Place &Where) { Records.insert(Where); }
  bool isRecord(const Place &Where) const { return Records.contains(Where); }

  /// Settles which may be overwritten.
  void settle() {
    for (const int Input : Lent)
      Result.Inputs[Input].MayBeOverwritten = false;
  }

private:
  Observer &Host;
  Region &Result;
  std::map<Place, int> Numbers;
  std::map<int, Value> Values;
  std::set<int> Lent;
  std::set<Place> Records;
};

} // namespace rcc
