#pragma once

#include <QByteArray>

#include <optional>

namespace tensorscope::hdf5 {

/// Undoes h5py's `compression="lzf"`, which the HDF5 library lacks. Nothing if the data is damaged, or
/// grows past `limit` bytes.
std::optional<QByteArray> decompressLzf(QByteArrayView packed, std::int64_t limit);

} // namespace tensorscope::hdf5
