#pragma once

#include "model/tensor/Pieces.h"

#include <mutex>

namespace tensorscope {

/// The pieces of one tensor that were loaded last. A pass reads in blocks far smaller than a piece, and
/// would otherwise decompress it for each. They are kept only while the tensor is among the last few that
/// some thread has read. Any thread may use it.
class PieceCache {
public:
    explicit PieceCache(std::int64_t mostPieces);

    Tensor get(const Shape& key, const LoadPiece& load) const;

private:
    struct Held;
    std::shared_ptr<Held> held() const;

    std::int64_t m_mostPieces;
    mutable std::mutex m_mutex;
    mutable std::weak_ptr<Held> m_held;
};

} // namespace tensorscope
