#include "readers/formats/keras/ModelConfig.h"

#include <QSet>

namespace tensorscope::keras {
namespace {

using Kind = LayerConfig::Kind;

LayerConfig parseLayer(const Arguments& entry);

/// Keras 1's names for settings, and the later ones.
Arguments withModernNames(Arguments options)
{
    static const std::pair<QString, QString> renamed[] = {
        {"border_mode", "padding"},
        {"subsample", "strides"},
        {"subsample_length", "strides"},
        {"stride", "strides"},
        {"pool_length", "pool_size"},
        {"atrous_rate", "dilation_rate"},
        {"bias", "use_bias"},
        {"output_dim", "units"},
        {"length", "size"},
        {"concat_axis", "axis"},
        {"dot_axes", "axes"},
        {"inner_activation", "recurrent_activation"},
        {"input_dtype", "dtype"},
        {"batch_input_shape", "batch_shape"},
    };
    for (const auto& [old, modern] : renamed)
        options.rename(old, modern);
    return options;
}

bool hasKeras3Calls(const Arguments& entry)
{
    return entry.value("inbound_nodes").toList().value(0).toMap().contains("args");
}

/// An .h5 from Keras 3 names no modules, and `Add` is both a layer and an operation. Only a layer is
/// trainable.
bool isKeras3Operation(const Arguments& entry)
{
    const QString module = entry.text("module");
    if (!module.isEmpty())
        return module.startsWith("keras.")
            && (module.contains(".ops.") || module.startsWith("keras.src.activations."));
    return hasKeras3Calls(entry) && !entry.nested("config").has("trainable");
}

Kind kindOf(const Arguments& entry, const QString& type, const Arguments& options)
{
    if (type == "InputLayer")
        return Kind::Input;
    if (options.has("layers") && (type == "Sequential" || options.has("input_layers")))
        return Kind::Model;
    if (isKeras3Operation(entry) || type.endsWith("OpLambda") || type == "TensorFlowOpLayer")
        return Kind::Operation;
    if (!isOfKeras(entry))
        return Kind::Custom;
    return type == "TimeDistributed" && options.has("layer") ? Kind::TimeDistributed : Kind::Layer;
}

/// From an AttrValue as JSON, in which an integer is a string, and a string is in base64.
QVariant attributeFrom(const Arguments& holder)
{
    if (holder.has("i"))
        return holder.value("i").toLongLong();
    if (holder.has("s"))
        return QString::fromUtf8(QByteArray::fromBase64(holder.value("s").toByteArray()));
    if (holder.has("type")) {
        static const QHash<QString, QString> floats{
            {"half", "float16"}, {"float", "float32"}, {"double", "float64"}};
        const QString name = holder.value("type").toString().mid(3).toLower();
        return floats.value(name, name);
    }
    if (holder.has("list")) {
        QVariantList items;
        for (const QVariant& item : holder.nested("list").value("i").toList())
            items.append(item.toLongLong());
        return items;
    }
    return holder.has("b") ? holder.value("b") : holder.has("f") ? holder.value("f") : holder.values();
}

/// TensorFlow up to 2.3 stored an op as its NodeDef, with the constant inputs apart.
void unpackNodeDef(LayerConfig& layer)
{
    const Arguments node = layer.options.nested("node_def");
    const Arguments constants = layer.options.nested("constants");
    layer.function = "raw_ops." + node.text("op");
    layer.options.remove("node_def");
    layer.options.remove("constants");
    const Arguments attributes = node.nested("attr");
    for (const QString& name : attributes.values().keys())
        layer.options.set(name, attributeFrom(attributes.nested(name)));
    for (CallConfig& call : layer.calls) {
        QVariantList tensors = flattened(call.positional);
        call.positional.clear();
        while (!tensors.isEmpty() || constants.has(QString::number(call.positional.size()))) {
            const QString position = QString::number(call.positional.size());
            call.positional.append(constants.has(position) ? constants.value(position) : tensors.takeFirst());
        }
    }
}

/// The layer around a TensorFlow function has a dtype that does nothing, and the function may take another.
void unpackFunction(LayerConfig& layer)
{
    layer.function = layer.options.value("function").toString();
    layer.options.remove("function");
    layer.options.remove("dtype");
    if (layer.type == "TensorFlowOpLayer")
        unpackNodeDef(layer);
}

LayerConfig impliedInput(const LayerConfig& model)
{
    const Arguments first = model.layers.empty() ? Arguments() : model.layers.front().options;
    Arguments options;
    options.set("batch_shape", first.has("batch_shape") ? first.value("batch_shape")
                                                        : model.options.value("build_input_shape"));
    if (first.has("batch_shape") && isText(first.value("dtype")))
        options.set("dtype", first.value("dtype"));
    const QString name = model.layers.empty() ? "input" : model.layers.front().name + "_input";
    LayerConfig input{.name = name, .type = "InputLayer", .kind = Kind::Input, .options = options};
    // A model that begins with another takes what that one takes.
    if (!options.has("batch_shape") && !model.layers.empty() && !model.layers.front().layers.empty())
        input.options = model.layers.front().layers.front().options;
    return input;
}

void chainLayers(LayerConfig& model)
{
    if (model.layers.empty() || model.layers.front().kind != Kind::Input)
        model.layers.insert(model.layers.begin(), impliedInput(model));
    model.layers.front().isListed = false;
    for (std::size_t index = 1; index < model.layers.size(); ++index) {
        LayerConfig& layer = model.layers[index];
        std::optional<Shape> shape = layer.builtFor;
        if (shape && !shape->empty())
            shape->front() = unknownSize;
        CallConfig call;
        call.positional = {call.slotFor({.layer = model.layers[index - 1].name, .shape = shape})};
        layer.calls = {call};
    }
    model.inputs = {{.layer = model.layers.front().name}};
    model.outputs = {{.layer = model.layers.back().name}};
}

/// A nested model counts its own construction as call 0: always in Keras 2, and among the outputs in Keras 3.
void renumberCalls(LayerConfig& model, bool isKeras3Graph)
{
    std::vector<TensorReference*> references;
    for (LayerConfig& layer : model.layers) {
        for (CallConfig& call : layer.calls) {
            for (TensorReference& tensor : call.tensors)
                references.push_back(&tensor);
        }
    }
    const std::size_t firstOutput = references.size();
    for (TensorReference& output : model.outputs)
        references.push_back(&output);

    QHash<QString, const LayerConfig*> layers;
    for (const LayerConfig& layer : model.layers)
        layers.insert(layer.name, &layer);
    QSet<QString> countedFromZero;
    for (const TensorReference* reference : references) {
        if (reference->call == 0)
            countedFromZero.insert(reference->layer);
    }

    for (std::size_t index = 0; index < references.size(); ++index) {
        TensorReference& reference = *references[index];
        const LayerConfig* const layer = layers.value(reference.layer);
        if (!layer || reference.call < 1)
            continue;
        const bool isShifted = isKeras3Graph ? index >= firstOutput && layer->type != "Sequential"
                                             : !countedFromZero.contains(reference.layer);
        if (layer->calls.size() <= 1)
            reference.call = 0;
        else if (layer->kind == Kind::Model && isShifted)
            --reference.call;
    }
}

void parseInnerLayers(LayerConfig& model)
{
    bool isKeras3Graph = false;
    for (const QVariant& item : model.options.value("layers").toList()) {
        const Arguments entry(item.toMap());
        isKeras3Graph = isKeras3Graph || hasKeras3Calls(entry);
        model.layers.push_back(parseLayer(entry));
    }
    if (model.options.has("input_layers")) {
        model.inputs = parseReferences(model.options.value("input_layers"));
        model.outputs = parseReferences(model.options.value("output_layers"));
        renumberCalls(model, isKeras3Graph);
    } else {
        chainLayers(model);
    }
    model.options = {};
}

LayerConfig parseLayer(const Arguments& entry)
{
    LayerConfig layer;
    layer.type = entry.text("class_name");
    // An old Sequential's settings are the list of its layers.
    const QVariant config = entry.value("config");
    layer.options = Arguments(isList(config) ? QVariantMap{{"layers", config}} : config.toMap());
    layer.builtFor = shapeFrom(entry.nested("build_config").value("input_shape"));
    layer.name = (entry.has("name") ? entry : layer.options).values().value("name", layer.type).toString();
    layer.kind = kindOf(entry, layer.type, layer.options);
    if (layer.kind != Kind::Operation)
        layer.options = withModernNames(layer.options);
    layer.isTrainable = layer.options.value("trainable") != false;
    layer.sharedId = entry.value("shared_object_id").toString();
    for (const QVariant& node : entry.value("inbound_nodes").toList())
        layer.calls.push_back(parseCall(node));

    if (layer.kind == Kind::Model)
        parseInnerLayers(layer);
    else if (layer.kind == Kind::TimeDistributed)
        layer.layers = {parseLayer(layer.options.nested("layer"))};
    else if (layer.type.endsWith("OpLambda") || layer.type == "TensorFlowOpLayer")
        unpackFunction(layer);
    return layer;
}

} // namespace

LayerConfig parseModel(const QVariant& description)
{
    LayerConfig model = parseLayer(Arguments(description.toMap()));
    if (model.type.isEmpty())
        throw Error(Text::tr("it names no model class"));
    if (model.kind != Kind::Model)
        model = {
            .name = model.name, .type = model.type, .kind = Kind::Custom, .isTrainable = model.isTrainable};
    return model;
}

bool Dialect::isSince(int major, int minor) const
{
    if (version.majorVersion() != major)
        return version.majorVersion() > major;
    return version.segmentCount() < 2 || version.minorVersion() >= minor;
}

bool isOfKeras(const Arguments& entry)
{
    const QString package = entry.text("module").section('.', 0, 0);
    return package.isEmpty() || package == "keras" || package == "tf_keras";
}

void forEachLayer(LayerConfig& layer, const std::function<void(LayerConfig&)>& visit)
{
    visit(layer);
    for (LayerConfig& inner : layer.layers)
        forEachLayer(inner, visit);
}

} // namespace tensorscope::keras
