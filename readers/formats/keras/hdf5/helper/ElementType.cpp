#include "readers/formats/keras/hdf5/helper/ElementType.h"

namespace tensorscope::hdf5 {
namespace {

std::optional<DType> floatType(hid_t type)
{
    struct Layout {
        DType dtype;
        size_t exponentBits;
        size_t mantissaBits;
    };
    constexpr Layout layouts[] = {
        {DType::Float16, 5, 10}, {DType::BFloat16, 8, 7}, {DType::Float32, 8, 23}, {DType::Float64, 11, 52}};

    size_t exponentBits = 0;
    size_t mantissaBits = 0;
    checked(H5Tget_fields(type, nullptr, nullptr, &exponentBits, nullptr, &mantissaBits));
    for (const Layout& layout : layouts) {
        if (layout.exponentBits == exponentBits && layout.mantissaBits == mantissaBits)
            return layout.dtype;
    }
    return std::nullopt;
}

std::optional<ElementType> numberType(hid_t type)
{
    const size_t bits = 8 * H5Tget_size(type);
    const H5T_class_t kind = H5Tget_class(type);
    if ((kind != H5T_FLOAT && kind != H5T_INTEGER) || H5Tget_precision(type) != bits)
        return std::nullopt;
    const QString integerName = QString(H5Tget_sign(type) == H5T_SGN_NONE ? "uint%1" : "int%1").arg(bits);
    const std::optional<DType> dtype = kind == H5T_FLOAT ? floatType(type) : dtypeNamed(integerName);
    if (!dtype)
        return std::nullopt;
    return ElementType{*dtype, H5Tget_order(type) == H5T_ORDER_BE};
}

/// h5py writes a complex number as a compound of `r` and `i`.
std::optional<ElementType> complexType(hid_t type)
{
    if (memberNames(type) != QByteArrayList{"r", "i"} || H5Tget_member_offset(type, 0) != 0)
        return std::nullopt;
    const Handle real(H5Tget_member_type(type, 0));
    const std::optional<ElementType> part = numberType(real);
    if (!part || H5Tequal(real, Handle(H5Tget_member_type(type, 1))) <= 0)
        return std::nullopt;
    if (part->dtype != DType::Float32 && part->dtype != DType::Float64)
        return std::nullopt;
    return ElementType{part->dtype == DType::Float32 ? DType::Complex64 : DType::Complex128,
                       part->isBigEndian};
}

std::optional<ElementType> typeByClass(hid_t type, const QString& opaqueName)
{
    switch (H5Tget_class(type)) {
    case H5T_ENUM:
        if (memberNames(type) == QByteArrayList{"FALSE", "TRUE"})
            return ElementType{DType::Bool};
        return numberType(Handle(H5Tget_super(type)));
    case H5T_COMPOUND:
        return complexType(type);
    case H5T_OPAQUE:
        if (const std::optional<DType> dtype = dtypeNamed(opaqueName))
            return ElementType{*dtype};
        return std::nullopt;
    default:
        return numberType(type);
    }
}

} // namespace

std::optional<ElementType> elementTypeOf(hid_t type, const QString& opaqueName)
{
    if (H5Tget_class(type) == H5T_STRING)
        return ElementType{DType::String};
    const std::optional<ElementType> element = typeByClass(type, opaqueName);
    if (!element || element->dtype == DType::String
        || size_t(elementSize(element->dtype)) != H5Tget_size(type))
        return std::nullopt;
    return element;
}

QByteArrayList memberNames(hid_t type)
{
    QByteArrayList names;
    const int count = checked(H5Tget_nmembers(type));
    for (int member = 0; member < count; ++member) {
        char* const name = H5Tget_member_name(type, member);
        names << QByteArray(name);
        H5free_memory(name);
    }
    return names;
}

} // namespace tensorscope::hdf5
