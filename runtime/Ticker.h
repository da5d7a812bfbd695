// Ticker.h: the timer behind `rcc_attention`.
#pragma once

namespace rcc {

/// Clears `rcc_attention`, and arranges for it to be set again shortly.
void acknowledgeAttention();

} // namespace rcc
