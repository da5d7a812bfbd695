#include "reflection/Stubs.h"

std::string rcc::writeStubs(const Exports & /*Records*/, const StubOptions & /*Options*/) {
  return {};
}
