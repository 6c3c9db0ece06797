#include "readers/formats/keras/layers/Policy.h"

#include "readers/formats/keras/ModelConfig.h"

namespace tensorscope::keras {

QString policyName(const Arguments& settings)
{
    const QVariant policy = settings.value("dtype");
    if (!isMap(policy))
        return policy.toString();
    const QVariantMap object = policy.toMap();
    return object.value("config").toMap().value("name", object.value("class_name")).toString();
}

std::optional<DType> commonSettings(const Arguments& settings)
{
    settings.ignore("name trainable training batch_shape dynamic");
    settings.ignoreIf("autocast", true);
    // Keras 1 has these on many layers: initializers, and sizes that the weights have too.
    settings.ignore("init input_dim input_length");

    const QString name = policyName(settings);
    if (name.isEmpty() || name.contains("infer"))
        return std::nullopt;
    if (const std::optional<DType> dtype = dtypeNamed(name.startsWith("mixed_") ? name.mid(6) : name))
        return dtype;
    throw Error(Text::tr("its dtype policy \"%1\" is not supported").arg(name));
}

inference::Array autocast(const inference::Array& x, std::optional<DType> policy)
{
    return policy && !isInteger(*policy) && !isInteger(x.dtype()) ? cast(x, *policy) : x;
}

InnerLayer::InnerLayer(const Arguments& owner, const QString& setting)
{
    const Arguments entry = owner.nested(setting);
    entry.ignore("class_name registered_name build_config shared_object_id __passive_serialization__");
    if (isOfKeras(entry))
        type = entry.text("class_name");
    settings = entry.nested("config");
    policy = commonSettings(settings);
}

} // namespace tensorscope::keras
