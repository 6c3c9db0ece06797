#pragma once

#include "model/catalog/Catalog.h"
#include "model/tensor/ByteSource.h"

#include <bit>

namespace tensorscope {

struct NumpyField;

/// A NumPy dtype.
struct NumpyType {
    /// As in its type string: `f`, `U`, `O`, and `V` for a structured type.
    char kind = 'V';
    std::int64_t bytes = 0;
    std::endian order = std::endian::little;
    /// Where elements can be read as they are.
    std::optional<DType> dtype;
    /// Where NumPy's name differs from the dtype's: `datetime64[ns]`.
    QString storedName;
    std::vector<NumpyField> fields;
};

struct NumpyField {
    QString name;
    NumpyType type;
    std::int64_t offset = 0;
    /// Of each record's value.
    Shape shape;
};

/// Of a type string such as `<f4`, `|b1` or `U5`. Throws for one that cannot be read.
NumpyType numpyType(const QString& code);

struct NumpyArray {
    NumpyType type;
    Shape shape;
    /// Its axis `i` is the stored axis `axes[i]`. Empty for C order.
    std::vector<int> axes;
    ByteRange data;

    /// Throws past the limits.
    std::int64_t byteCount() const;
};

/// `NumpyArray::axes` for either of the usual orders.
std::vector<int> axesInOrder(const Shape& shape, bool isFortran);

/// Adds an array that holds no objects: one tensor, or `name/field` for each field of a structured one.
void addNumpyArray(Catalog& catalog, const QString& name, const NumpyArray& array);

} // namespace tensorscope
