#pragma once

#include "model/core/Task.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/containers/pickle/Opcode.h"

// How a pickle's instructions are laid out, and what they cost, apart from what they do.
namespace tensorscope::pickle {

/// Longer bytes stay in the file.
inline constexpr std::int64_t shortBytes = 256;

struct Instruction {
    Opcode opcode = Opcode::Stop;
    /// An operand of fixed size: an integer, a place in the memo, or the bytes of a float.
    std::int64_t number = 0;
    /// The length of any other operand, with the ends of its lines.
    std::int64_t length = 0;
    /// What running it adds to memory.
    std::int64_t values = 0;
    std::int64_t textBytes = 0;
};

/// Leaves the cursor before the `length` bytes of the operand, which are known to be there.
Instruction readInstruction(ByteCursor& cursor);

/// What one pickle has taken so far. Adding to it throws past the limits.
class Cost {
public:
    void add(std::int64_t values, std::int64_t textBytes = 0);
    /// Whether it has come a tenth of the way to a limit.
    bool isLarge() const;

private:
    std::int64_t m_values = 0;
    std::int64_t m_textBytes = 0;
};

/// Throws if the instructions from the cursor on take `cost` past a limit. It builds nothing, and so is many
/// times quicker than running them.
void requireAffordable(ByteCursor cursor, Cost cost, const Task& task);

} // namespace tensorscope::pickle
