#pragma once

#include "model/tensor/Tensor.h"

#include <functional>

// Tensors that were saved as several boxes: partitions, ranks' shards or a grid of chunks. A read or a slice
// touches only the pieces that hold some of its elements.
namespace tensorscope {

/// Gives a piece's values, which have the shape of its box. It may read a file.
using LoadPiece = std::function<Tensor()>;
using VisitPiece = std::function<void(const Region& box, const LoadPiece& load)>;

struct PieceLayout {
    /// Visits at least the pieces that meet `wanted`. Together they fill the tensor, and none overlap.
    std::function<void(const Region& wanted, const VisitPiece& visit)> find;
    /// Whether pieces have checksums that loading them does not verify.
    bool hasChecksums = true;
    bool hasRandomAccess = true;
};

Tensor piecedTensor(DType dtype, Shape shape, PieceLayout layout);
/// As regionOf(), for what piecedTensor() gave; nothing for any other tensor.
std::optional<Tensor> piecedRegion(const Tensor& tensor, const Region& region);

/// Throws unless the boxes fill the shape, each element once.
void requireTiling(const Shape& shape, const std::vector<Region>& boxes);
/// Calls `visit` with the place and the box of each chunk of a regular grid that meets `wanted`. A box at the
/// edge has the full shape too.
void forEachChunk(const Region& wanted, const Shape& chunkShape,
                  const std::function<void(const Shape& place, const Region& box)>& visit);

struct Piece {
    Region region;
    Tensor values;
};

/// Throws unless the pieces fill the shape.
Tensor tensorOfPieces(DType dtype, const Shape& shape, std::vector<Piece> pieces);
/// The elements of all of them, end to end, as a vector. There is at least one.
Tensor concatenated(const std::vector<Tensor>& tensors);

} // namespace tensorscope
