// Tables.cpp: the report for programs. JSON has the same fields as the tables, and whole shapes.
#include "analysis/report/Cells.h"
#include "analysis/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

std::string flag(bool IsSet) { return IsSet ? "yes" : "no"; }
std::string line(unsigned Number) { return Number == 0 ? "" : utostr(Number); }
std::string sizeCell(const Size &Number) { return Number ? spell(Number) : ""; }

std::string typesCell(TypeSet Types) {
  return Types == type::Any ? "any" : join(namesOf(Types), "|");
}

std::string resultTypesOf(const Routine &Of) {
  return !Of.Found.Returns ? "none" : Of.Found.Result.empty() ? "void" : typesOf(Of.Found.Result);
}

/// The fields of a row, each with its column's name.
using Row = std::vector<std::pair<std::string, std::string>>;

Row rowOf(const Routine &Of) {
  const Summary &Found = Of.Found;
  const Alternatives &Result = Found.Result;
  std::vector<std::string> Types, Written, Messages(Found.Messages.begin(), Found.Messages.end());
  for (auto [Name, Argument] : zip(Of.ParameterNames, Found.Arguments)) {
    Types.push_back(typesCell(expectedTypes(Argument)));
    if (const std::string Answer = isWritten(Argument, Found); Answer != "no")
      Written.push_back(Answer == Unknown ? Name + "?" : Name);
  }
  if (Found.HasOtherMessages)
    Messages.emplace_back(Unknown);
  return {{"routine", Of.Name},
          {"types", resultTypesOf(Of)},
          {"names", elementNamesOf(Result)},
          {"element_types", elementTypesOf(Result)},
          {"length", lengthOf(Result)},
          {"dim", attributeOf(Result, "dim")},
          {"class", attributeOf(Result, "class")},
          {"attributes", attributeNamesOf(Result)},
          {"result", describeResult(Of)},
          {"interface", nameOf(Of.Through)},
          {"parameters", join(Of.ParameterNames, ",")},
          {"parameter_types", join(Types, ",")},
          {"writes", join(Written, ",")},
          {"raises", raisesOf(Found)},
          {"messages", join(Messages, "\n")},
          {"recursive", flag(Of.IsRecursive)},
          {"indirect_calls", flag(Of.CallsIndirectly)},
          {"registered_as", join(Of.RegisteredAs, ",")},
          {"file", Of.File},
          {"line", line(Of.Line)}};
}

Row rowOf(const Routine &Of, std::size_t Position) {
  const Use &Argument = Of.Found.Arguments[Position];
  return {{"routine", Of.Name},
          {"parameter", Of.ParameterNames[Position]},
          {"types", typesCell(expectedTypes(Argument))},
          {"coerced_to", join(namesOf(Argument.Coerced), "|")},
          {"classes", join(Argument.Classes, "|")},
          {"length", sizeCell(Argument.Length)},
          {"indexed_below", sizeCell(Argument.Bound)},
          {"written", isWritten(Argument, Of.Found)}};
}

Row rowOf(const Registration &Of) {
  return {{"name", Of.Name},
          {"interface", nameOf(Of.Through)},
          {"routine", Of.Function},
          {"arguments", itostr(Of.Arity)},
          {"file", Of.File}};
}

Row rowOf(const CallSite &Of) {
  return {{"name", Of.Name},
          {"interface", nameOf(Of.Through)},
          {"routine", Of.Function},
          {"file", Of.File},
          {"line", line(Of.Line)}};
}

Table emptyTable(std::string Name, const Row &Like) {
  const auto Columns = make_first_range(Like);
  return {std::move(Name), {Columns.begin(), Columns.end()}};
}

void addRow(Table &To, const Row &New) {
  const auto Cells = make_second_range(New);
  To.Rows.emplace_back(Cells.begin(), Cells.end());
}

template <typename Item> Table tableOf(std::string Name, const std::vector<Item> &Items) {
  Table Result = emptyTable(std::move(Name), rowOf(Item()));
  for (const Item &Each : Items)
    addRow(Result, rowOf(Each));
  return Result;
}

// ---- JSON

json::Value textOf(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

template <typename Range> json::Array textsOf(const Range &All) {
  return json::Array(map_range(All, textOf));
}

json::Object objectOf(const Row &Fields) {
  json::Object Result;
  for (const auto &[Name, Cell] : Fields)
    Result[Name] = textOf(Cell);
  return Result;
}

json::Value shapesOf(const Alternatives &All);

json::Object objectOf(const Shape &One) {
  json::Object Result{{"type", isSingle(One.Types) ? namesOf(One.Types)[0] : Unknown},
                      {"length", spell(One.Length)},
                      {"other_attributes", One.HasOtherAttributes}};
  if (One.From != Shape::Other)
    Result[One.From == Shape::Same ? "argument"
           : One.isArgument()      ? "copy_of"
                                   : "coerced_from"] = One.Argument + 1;
  if (One.Text)
    Result[One.Types == type::S4 ? "class" : "text"] = textOf(*One.Text);
  if (One.Elements)
    Result["elements"] = json::Array(map_range(*One.Elements, shapesOf));
  if (!One.AnyElement.empty())
    Result["any_element"] = shapesOf(One.AnyElement);
  if (!One.Numbers.empty())
    Result["values"] =
        textsOf(map_range(One.Numbers, [](const Size &Each) { return spell(Each); }));
  json::Object Attributes;
  for (const auto &[Name, Value] : One.Attributes)
    Attributes[json::fixUTF8(Name)] = shapesOf(Value);
  Result["attributes"] = std::move(Attributes);
  return Result;
}

json::Value shapesOf(const Alternatives &All) {
  json::Array Result;
  for (const Shape &Each : confirmed(All))
    Result.push_back(objectOf(Each));
  return Result;
}

json::Object objectOf(const Routine &Of) {
  json::Object Result = objectOf(rowOf(Of));
  json::Array Parameters;
  for (std::size_t Position = 0; Position < Of.ParameterNames.size(); ++Position)
    Parameters.push_back(objectOf(rowOf(Of, Position)));
  Result["parameters"] = std::move(Parameters);
  Result["alternatives"] = shapesOf(Of.Found.Result);
  Result["messages"] = textsOf(Of.Found.Messages);
  Result["other_messages"] = Of.Found.HasOtherMessages;
  return Result;
}

json::Object objectOf(const Node &Of) {
  return json::Object{{"name", textOf(Of.Name)},     {"file", textOf(Of.File)},
                      {"calls", textsOf(Of.Calls)},  {"callers", textsOf(Of.Callers)},
                      {"recursive", Of.IsRecursive}, {"indirect_calls", Of.CallsIndirectly}};
}

json::Object objectOf(const Registration &Of) { return objectOf(rowOf(Of)); }
json::Object objectOf(const CallSite &Of) { return objectOf(rowOf(Of)); }

} // namespace

std::vector<Table> tablesOf(const Report &All) {
  Routine Sample{.ParameterNames = {""}, .Found = {.Arguments = {{}}}};
  Table Parameters = emptyTable("parameters", rowOf(Sample, 0));
  for (const Routine &Each : All.Routines)
    for (std::size_t Position = 0; Position < Each.ParameterNames.size(); ++Position)
      addRow(Parameters, rowOf(Each, Position));
  Table Graph{"call_graph", {"caller", "callee", "file"}};
  for (const Node &Caller : All.Functions)
    for (const std::string &Callee : Caller.Calls)
      Graph.Rows.push_back({Caller.Name, Callee, Caller.File});
  return {tableOf("routines", All.Routines), Parameters, tableOf("registered", All.Registrations),
          tableOf("call_sites", All.CallSites), Graph};
}

void printTsv(const Report &All, raw_ostream &Out) {
  const Table Routines = tableOf("routines", All.Routines);
  Out << join(Routines.Columns, "\t") << '\n';
  for (const std::vector<std::string> &Cells : Routines.Rows) {
    ListSeparator Tab("\t");
    for (const std::string &Cell : Cells) {
      Out << Tab;
      for (char Each : Cell)
        if (const std::size_t Special = StringRef("\t\n\r\\").find(Each);
            Special != StringRef::npos)
          Out << '\\' << "tnr\\"[Special];
        else
          Out << Each;
    }
    Out << '\n';
  }
}

void printJson(const Report &All, raw_ostream &Out) {
  json::OStream Json(Out, 2);
  auto Field = [&](StringRef Name, const auto &Items) {
    Json.attributeArray(Name, [&] {
      for (const auto &Each : Items)
        Json.value(objectOf(Each));
    });
  };
  Json.object([&] {
    Json.attribute("version", 1);
    Field("routines", All.Routines);
    Field("registered", All.Registrations);
    Field("call_sites", All.CallSites);
    Field("functions", All.Functions);
  });
  Out << '\n';
}

} // namespace rcc::analysis
