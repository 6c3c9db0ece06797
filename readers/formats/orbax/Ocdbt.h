#pragma once

#include "readers/formats/zarr/ZarrArray.h"

namespace tensorscope {

/// TensorStore's key-value store of a few large files, in which Orbax keeps its Zarr arrays.
struct Ocdbt {
    zarr::Store store;
    /// The keys under which there are arrays.
    QStringList arrays;
};

inline constexpr QStringView ocdbtManifestName = u"manifest.ocdbt";

/// Reads the newest tree of the folder's manifest, and none of the values that lie outside it. Throws if a
/// file that holds some is missing.
Ocdbt readOcdbt(const Location& folder, const Task& task);

} // namespace tensorscope
