#include "service/Protocol.h"

#include "support/Fields.h"

using namespace llvm;

namespace rcc::service {

std::string Request::toBytes() const {
  return pack(pack({std::to_string(Wanted), Text, std::to_string(int{ForDevice}), Form, pack(Paths),
                    pack(Flags), pack(Libraries), Directory, pack(Environment)}));
}

Request Request::fromBytes(StringRef Message) {
  FieldReader Fields(FieldReader(Message).text());
  return {.Wanted = static_cast<Kind>(Fields.number()),
          .Text = Fields.text().str(),
          .ForDevice = Fields.number() != 0,
          .Form = Fields.text().str(),
          .Paths = Fields.list(),
          .Flags = Fields.list(),
          .Libraries = Fields.list(),
          .Directory = Fields.text().str(),
          .Environment = Fields.list()};
}

std::string Reply::toBytes() const {
  return pack(pack({Diagnostics, std::to_string(int{HasCrashed})}) + (Output ? pack(*Output) : ""));
}

Reply Reply::fromBytes(StringRef Message) {
  FieldReader Fields(FieldReader(Message).text());
  Reply Result{.Diagnostics = Fields.text().str(), .HasCrashed = Fields.number() != 0};
  if (Fields.hasField())
    Result.Output = Fields.text();
  return Result;
}

bool isWhole(StringRef Message) { return FieldReader(Message).hasField(); }

} // namespace rcc::service
