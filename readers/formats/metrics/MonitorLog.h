#pragma once

#include "readers/Format.h"

// The monitor of Stable-Baselines3, which writes a row for each episode: return, length and time.
namespace tensorscope {

Format monitorFormat();

/// The curves of the monitors of one training. An episode's step is the sum of the lengths of all that had
/// ended by then, in any of them.
std::map<QString, Series, NaturalOrder> mergeEpisodes(const std::vector<const LogContents*>& monitors);

} // namespace tensorscope
