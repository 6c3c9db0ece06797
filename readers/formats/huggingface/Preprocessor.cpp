#include "readers/formats/huggingface/Preprocessor.h"

namespace tensorscope::huggingface {
namespace {

std::int64_t edgeIn(const Arguments& settings, const QString& key)
{
    constexpr std::int64_t longestEdge = 1 << 14;
    if (settings.integer(key) > longestEdge)
        throw settings.unsupported(key);
    return sizeIn(settings, key);
}

/// Older files give one number for a square.
PicturePreparation::Size pictureSizeIn(const Arguments& settings, const QString& key)
{
    if (!inference::isMap(settings.values().value(key)))
        return {edgeIn(settings, key), edgeIn(settings, key)};
    const Arguments sides = settings.nested(key);
    return {edgeIn(sides, "height"), edgeIn(sides, "width")};
}

/// By Pillow's numbers.
PicturePreparation::Filter filterIn(const Arguments& settings)
{
    using enum PicturePreparation::Filter;
    constexpr std::array filters{Nearest, Lanczos, Triangle, Cubic};
    const std::int64_t number = settings.integer("resample", 2);
    if (number < 0 || number >= std::ssize(filters))
        throw settings.unsupported("resample");
    return filters[number];
}

} // namespace

PicturePreparation preparationOf(const QVariantMap& given)
{
    QVariantMap all{{"size", 224LL}, {"image_mean", 0.5}, {"image_std", 0.5}};
    all.insert(given);
    const Arguments settings = Arguments(all).tracked();
    // Each processor has its own defaults, and its own meaning for a size that is one number.
    const QString type =
        settings.text("image_processor_type", settings.text("feature_extractor_type", "ViT"));
    if (!type.startsWith(u"ViT") || type.startsWith(u"ViTHybrid"))
        throw Error(Text::tr("the image processor \"%1\" is not supported").arg(type));

    PicturePreparation preparation{.filter = filterIn(settings)};
    if (settings.flag("do_resize", true)) {
        if (all["size"].toMap().value("shortest_edge").isValid())
            preparation.shortestEdge = edgeIn(settings.nested("size"), "shortest_edge");
        else
            preparation.size = pictureSizeIn(settings, "size");
    }
    if (settings.flag("do_center_crop"))
        preparation.crop = pictureSizeIn(settings, "crop_size");
    preparation.scale =
        settings.flag("do_rescale", true) ? settings.number("rescale_factor", preparation.scale) : 1;
    if (settings.flag("do_normalize", true)) {
        preparation.mean = numbersIn(settings, "image_mean");
        preparation.deviation = numbersIn(settings, "image_std");
    }

    settings.ignore(
        "size crop_size rescale_factor image_mean image_std do_convert_rgb data_format processor_class "
        "_processor_class _valid_processor_keys return_tensors device disable_grouping");
    settings.ignoreIf("default_to_square", true);
    settings.ignoreIf("do_pad", false);
    settings.requireAllConsumed();
    return preparation;
}

} // namespace tensorscope::huggingface
