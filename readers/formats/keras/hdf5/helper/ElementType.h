#pragma once

#include "model/tensor/DType.h"
#include "readers/formats/keras/hdf5/helper/Library.h"

namespace tensorscope::hdf5 {

struct ElementType {
    DType dtype;
    bool isBigEndian = false;
};

/// The dtype whose bytes are those of an HDF5 type, if there is one. Keras names the dtype of an opaque
/// type in an attribute, which is `opaqueName`.
std::optional<ElementType> elementTypeOf(hid_t type, const QString& opaqueName = {});

/// The members of a compound or an enumeration.
QByteArrayList memberNames(hid_t type);

} // namespace tensorscope::hdf5
