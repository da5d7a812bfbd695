// Failure.h: the one exception that this folder throws.
#pragma once

#include <cstdint>
#include <stdexcept>

namespace rcc::device {

class Failure : public std::runtime_error {
public:
  enum Kind : std::uint8_t {
    NoLoader,
    NoDevice,
    UnknownDevice,
    MissingFeature,
    NoMemory,
    Forked,
    Refused, ///< The device's compiler does not accept a program.
    Driver,
  };

  Failure(Kind Cause, const std::string &Message) : runtime_error(Message), Cause(Cause) {}

  Kind Cause;
};

} // namespace rcc::device
